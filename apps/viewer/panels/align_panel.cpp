#include "panels/panels.hpp"

#include <lamina/align.hpp>
#include <lamina/error.hpp>

#include <QHeaderView>
#include <QTreeWidget>

#include <algorithm>

namespace lamina::viewer {
namespace {

class AlignPanel : public Form {
public:
    explicit AlignPanel(Workspace& workspace)
        : Form(workspace), workspace_(&workspace), marks_(&workspace.marks) {
        const auto possible = [this] { return isPossible(); };
        onRefresh([this] { fit(); });
        addHint([this] { return nextStep(); });
        addPairList();
        addRow({},
               {button(
                    "Remove pair", [this] { removePair(); }, [this] { return rows() > 0; }),
                button(
                    "Start again", [this] { clear(); }, [this] { return rows() > 0; })},
               possible);
        addRow({},
               {check(
                   "Fit the scale too", [this] { return scaling_ == Scaling::Fit; },
                   [this](bool on) {
                       scaling_ = on ? Scaling::Fit : Scaling::Keep;
                       refresh();
                   })},
               possible);
        QLabel* result = plainLabel();
        result->setAccessibleName("Residual");
        onRefresh([this, result] { result->setText(fit_ ? summary() : problem_); });
        addRow({}, {result}, [this] { return fit_ || !problem_.isEmpty(); });
        addRow({},
               {button(
                   "Move the surface", [this] { apply(); }, [this] { return fit_.has_value(); })},
               possible);
    }

private:
    const Scene& scene() const { return workspace_->document.scene(); }
    std::size_t pairs() const {
        return std::min(marks_->onSurface.size(), marks_->onVolume.size());
    }
    std::size_t rows() const { return std::max(marks_->onSurface.size(), marks_->onVolume.size()); }
    bool isPossible() const {
        return firstShownVolume(scene()) && !std::ranges::all_of(scene().objects, isVolume);
    }

    QString nextStep() const {
        if (!isPossible()) {
            return "This moves a surface onto a volume, so it needs both. File > Add files brings "
                   "in the other.";
        }
        if (rows() > pairs()) {
            return QString(marks_->onSurface.size() > pairs()
                               ? "Now click point %1 on the volume, or on one of its slices."
                               : "Now click point %1 on the surface, at the left.")
                .arg(pairs() + 1);
        }
        return pairs() < 3 ? "Click a point on the surface, at the left, and the same place on the "
                             "volume. Three pairs, far apart, are enough."
                           : "More pairs make the fit surer, and its residual more telling.";
    }

    QString summary() const {
        return QString("Residual %1 (RMS), scale × %2")
            .arg(shownLength(scene(), rounded(fit_->residual)), shown(fit_->scale));
    }

    /// To a thousandth of the picked points' spread, which is finer than any click.
    double rounded(double length) const {
        const double spread = glm::distance(marks_->onVolume[0].inWorld(scene()),
                                            marks_->onVolume[1].inWorld(scene()));
        const double unit = spread > 0 ? std::pow(10, std::floor(std::log10(spread)) - 3) : 1e-6;
        return std::round(length / unit) * unit;
    }

    void fit() {
        std::vector<PointPair> points(pairs());
        for (std::size_t i = 0; i < points.size(); ++i) {
            points[i] = {marks_->onSurface[i].inWorld(scene()),
                         marks_->onVolume[i].inWorld(scene())};
        }
        fit_.reset();
        problem_.clear();
        try {
            fit_ = alignPoints(points, scaling_);
        } catch (const Error& error) {
            problem_ = pairs() < 3 ? QString() : "No fit yet: " + shown(error.what()) + '.';
        }
    }

    void addPairList() {
        list_->setAccessibleName("Pairs");
        list_->setHeaderLabels({"Pair", "Surface", "Volume", "Apart"});
        list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
        list_->setRootIsDecorated(false);
        list_->setFixedHeight(10 * fontMetrics().height());
        onRefresh([this] {
            list_->clear();
            for (std::size_t i = 0; i < rows(); ++i) {
                const auto picked = [i](const auto& points) {
                    return i < points.size() ? "picked" : "…";
                };
                const bool fitted = fit_ && i < pairs();
                new QTreeWidgetItem(
                    list_,
                    {QString::number(i + 1), picked(marks_->onSurface), picked(marks_->onVolume),
                     fitted ? shownLength(scene(), rounded(fit_->distances[i])) : ""});
            }
        });
        addRow({}, {list_}, [this] { return isPossible(); });
    }

    /// The selected one, or else the last.
    void removePair() {
        const auto row = list_->selectedItems().isEmpty() ? static_cast<int>(rows()) - 1
                                                          : list_->currentIndex().row();
        for (std::vector<Anchor>* points : {&marks_->onSurface, &marks_->onVolume}) {
            if (row < std::ssize(*points)) {
                points->erase(points->begin() + row);
            }
        }
        workspace_->marksChanged();
    }

    void clear() {
        marks_->onSurface.clear();
        marks_->onVolume.clear();
        workspace_->marksChanged();
    }

    void apply() {
        workspace_->say("Aligned. " + summary());
        workspace_->document.edit("Align", [this](Scene& edited) {
            for (const std::size_t index : marks_->aligning) {
                edited.objects[index].transform = fit_->transform * edited.objects[index].transform;
            }
        });
        workspace_->setTool(Tool::None);
    }

    Workspace* workspace_;
    Marks* marks_;
    QTreeWidget* list_ = new QTreeWidget;
    Scaling scaling_ = Scaling::Fit;
    std::optional<Alignment> fit_;
    QString problem_;
};

} // namespace

Form* makeAlignPanel(Workspace& workspace) {
    return new AlignPanel(workspace);
}

} // namespace lamina::viewer
