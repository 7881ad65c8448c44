#include "panels/curve_editor.hpp"
#include "panels/panels.hpp"

#include <QSpinBox>

#include <algorithm>

namespace lamina::viewer {
namespace {

class VolumePanel : public Form {
public:
    VolumePanel(Workspace& workspace, Opener& opener)
        : Form(workspace, [&workspace] { return workspace.document.current<Medium>() != nullptr; }),
          document_(&workspace.document), opener_(&opener) {
        addSeriesPicker();
        addTimePicker();
        addFunction();
        addMode(workspace.engine.backend != Backend::Cpu);
    }

private:
    const Medium& medium() const { return *document_->current<Medium>(); }
    const Provenance& origin() const { return document_->current()->provenance; }

    void addSeriesPicker() {
        QComboBox* picker = choice(
            "Series", {}, [] { return -1; },
            [this](int index) {
                ReadOptions options = origin().options;
                options.series = origin().choices.series.at(index).number;
                options.time.reset();
                opener_->reread(document_->selection().front(), options);
            });
        onRefresh([this, picker] {
            picker->clear();
            for (const Series& series : origin().choices.series) {
                picker->addItem(QString::number(series.number) + "  " + shown(series.description));
                if (picker->count() == 1 || series.number == origin().options.series) {
                    picker->setCurrentIndex(picker->count() - 1);
                }
            }
        });
        addRow(picker, [this] { return origin().choices.series.size() > 1; });
    }

    void addTimePicker() {
        auto* picker = new QSpinBox;
        picker->setAccessibleName("Time point");
        picker->setKeyboardTracking(false);
        connect(picker, &QSpinBox::valueChanged, this, [this](int time) {
            ReadOptions options = origin().options;
            options.time = time;
            opener_->reread(document_->selection().front(), options);
        });
        onRefresh([this, picker] {
            const QSignalBlocker notAChoice(picker);
            picker->setMaximum(static_cast<int>(origin().choices.timePoints) - 1);
            picker->setSuffix(QString("  (0 to %1)").arg(picker->maximum()));
            picker->setValue(origin().options.time.value_or(0));
        });
        addRow(picker, [this] { return origin().choices.timePoints > 1; });
    }

    void setFunction(const QString& name, const decltype(Classification::function)& function) {
        document_->editSelected<Medium>(name, [&](Medium& edited) {
            edited.classification.function = function;
            edited.classification.window.reset();
        });
    }

    void addFunction() {
        QComboBox* preset = choice(
            "Preset", {},
            [this] {
                const auto* name = std::get_if<std::string>(&medium().classification.function);
                return name == nullptr
                           ? -1
                           : static_cast<int>(std::ranges::find(presets(), *name, &Preset::name) -
                                              presets().begin());
            },
            [this](int index) { setFunction("Preset", std::string(presets()[index].name)); });
        for (const Preset& one : presets()) {
            preset->addItem(shown(one.name));
            preset->setItemData(preset->count() - 1, shown(one.description), Qt::ToolTipRole);
        }
        addRow(preset);

        auto* editor = new CurveEditor(
            [this](const TransferFunction& edited) { setFunction("Curve", edited); });
        onRefresh([this, editor] {
            function_ = transferFunction(medium().volume, medium().classification);
            editor->setFunction(medium().volume, function_);
        });
        addRow({}, {editor});
        addHint(
            "Click to add a point, right-click to remove one. Shift-drag slides the whole curve. "
            "Double-click a colour to change it.");

        // Opacities that matter are small, so the slider is finer near zero.
        QWidget* threshold = slider(
            "Alpha threshold", [this] { return std::sqrt(medium().classification.alphaThreshold); },
            [this](double root) { setThreshold(root * root); });
        NumberBox* exact = number(
            "Lowest opacity that is drawn",
            [this] { return medium().classification.alphaThreshold; },
            [this](double value) { setThreshold(value); });
        exact->setRange(0, 1);
        exact->setSingleStep(0.01);
        exact->setDigits(2);
        exact->setFixedWidth(fontMetrics().horizontalAdvance("0.00000"));
        addRow("Alpha threshold", {threshold, exact});
        addRow({}, {check(
                       "Shaded", [this] { return function_.shading.enabled; },
                       [this](bool shaded) {
                           TransferFunction function = function_;
                           function.shading.enabled = shaded;
                           function.path.clear();
                           setFunction("Shading", function);
                       })});
    }

    void setThreshold(double threshold) {
        document_->editSelected<Medium>("Alpha threshold", [&](Medium& edited) {
            edited.classification.alphaThreshold = threshold;
        });
    }

    /// Slices through the middle, for the mode that shows nothing else.
    static std::vector<glm::dvec4> middlePlanes(const Object& object) {
        const glm::dvec3 middle = object.bounds().center();
        return {{1, 0, 0, middle.x}, {0, 1, 0, middle.y}, {0, 0, 1, middle.z}};
    }

    void setMode(VolumeMode mode) {
        document_->editSelected("Mode", [&](Object& object) {
            auto& edited = std::get<Medium>(object.content);
            if (mode == VolumeMode::Slices && edited.slicePlanes.empty()) {
                edited.slicePlanes = middlePlanes(object);
            } else if (mode != VolumeMode::Slices && edited.slicePlanes == middlePlanes(object)) {
                edited.slicePlanes.clear();
            }
            edited.mode = mode;
        });
    }

    void addMode(bool mayUseOpenGl) {
        addRow(choice(
            "Mode",
            {"Composite", "Maximum (MIP)", "Minimum (MinIP)", "Average", "Iso-surface",
             "Slice planes"},
            [this] { return static_cast<int>(medium().mode); },
            [this](int index) { setMode(static_cast<VolumeMode>(index)); }));
        addRow(number(
                   "Iso value",
                   [this] { return medium().isoValue.value_or(defaultIsoValue(function_)); },
                   [this](double value) {
                       document_->editSelected<Medium>(
                           "Iso value", [&](Medium& edited) { edited.isoValue = value; });
                   }),
               [this] { return medium().mode == VolumeMode::Iso; });
        QComboBox* technique = choice(
            "Technique", {"Ray casting", "3D texture slices", "2D texture slices"},
            [this] { return static_cast<int>(document_->scene().technique); },
            [this](int index) {
                document_->edit("Technique", [&](Scene& scene) {
                    scene.technique = static_cast<Technique>(index);
                });
            });
        technique->setEnabled(mayUseOpenGl);
        technique->setToolTip("Texture slices need OpenGL, and are slow without a GPU");
        addRow(technique, [this] { return medium().mode == VolumeMode::Composite; });
    }

    Document* document_;
    Opener* opener_;
    /// What the current volume's classification comes to.
    TransferFunction function_;
};

} // namespace

Form* makeVolumePanel(Workspace& workspace, Opener& opener) {
    return new VolumePanel(workspace, opener);
}

} // namespace lamina::viewer
