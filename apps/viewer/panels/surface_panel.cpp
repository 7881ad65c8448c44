#include "panels/panels.hpp"

#include <QListWidget>
#include <QMenu>
#include <QPushButton>

#include <algorithm>

namespace lamina::viewer {
namespace {

/// A surface without layers shows its own textures, which is the same as this one layer.
std::vector<Layer> stackOf(const Surface& surface) {
    return surface.layers.empty() ? std::vector<Layer>(1) : surface.layers;
}

QString nameOf(const Layer& layer) {
    if (layer.volume) {
        return shownName(layer.volume->path);
    }
    if (layer.images.empty()) {
        return "The file's own textures";
    }
    return shownName(layer.images.front().path()) + (layer.images.size() > 1 ? ", …" : "") +
           (layer.projection ? " (projected)" : "");
}

/// The projector that stands where `camera` does, in the object's coordinates.
CameraProjection projectorAt(const Camera& camera, const Object& object) {
    const glm::dmat4 toObject = glm::inverse(object.transform);
    return {toObject * glm::dvec4(*camera.position, 1),
            toObject * glm::dvec4(*camera.focalPoint, 1), toObject * glm::dvec4(*camera.viewUp, 0),
            camera.viewAngle};
}

class SurfacePanel : public Form {
public:
    SurfacePanel(Workspace& workspace, Opener& opener, const SceneView& view)
        : Form(workspace,
               [&workspace] { return workspace.document.current<Surface>() != nullptr; }),
          document_(&workspace.document), opener_(&opener), view_(&view) {
        addShare(
            "Opacity", [this] { return surface().opacity; },
            [this](double opacity) {
                document_->editSelected<Surface>("Opacity", [&](Surface& edited) {
                    edited.opacity = static_cast<float>(opacity);
                });
            });
        addRow(choice(
            "Lighting", {"Automatic", "On", "Off"},
            [this] { return static_cast<int>(surface().lighting); },
            [this](int index) {
                document_->editSelected<Surface>("Lighting", [&](Surface& edited) {
                    edited.lighting = static_cast<Lighting>(index);
                });
            }));
        addHeading("Layers");
        addLayerList();
        addLayerControls();
    }

private:
    const Surface& surface() const { return *document_->current<Surface>(); }
    Layer layer() const { return stackOf(surface()).at(chosen_); }
    int layerCount() const { return static_cast<int>(stackOf(surface()).size()); }

    /// Changes the stacks of the selected surfaces that are as tall as the one in the list.
    void editStacks(const QString& name, const std::function<void(std::vector<Layer>&)>& change) {
        document_->editSelected<Surface>(name, [&, count = layerCount()](Surface& edited) {
            if (std::ssize(stackOf(edited)) == count) {
                edited.layers = stackOf(edited);
                change(edited.layers);
            }
        });
    }

    void moveLayer(int step) {
        editStacks("Move layer",
                   [&](auto& stack) { std::swap(stack[chosen_], stack[chosen_ + step]); });
        chosen_ += step;
        refresh();
    }

    void addImage(bool projected) {
        const std::optional<Camera> camera = view_->camera();
        opener_->chooseImage([this, projected, camera](const Image& image) {
            // Multiplied by a clear image, the surface would vanish.
            const Layer added{.images = {image},
                              .combine = image.opaque() && !projected ? LayerMode::Modulate
                                                                      : LayerMode::Decal};
            document_->editSelected("Add layer", [&](Object& object) {
                auto* edited = std::get_if<Surface>(&object.content);
                if (edited != nullptr && (projected || hasUvs(*edited))) {
                    edited->layers = stackOf(*edited);
                    edited->layers.push_back(added);
                    if (projected) {
                        edited->layers.back().projection = projectorAt(camera.value(), object);
                    }
                    chosen_ = static_cast<int>(edited->layers.size()) - 1;
                }
            });
        });
    }

    static bool hasUvs(const Surface& surface) {
        return !surface.mesh->uvSets.empty() && !surface.mesh->uvSets.front().values.empty();
    }

    void addLayerList() {
        // The top layer is the top row, as in an image editor.
        auto* list = new QListWidget;
        list->setAccessibleName("Layers");
        list->setTextElideMode(Qt::ElideMiddle);
        list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        list->setFixedHeight(7 * fontMetrics().height());
        connect(list, &QListWidget::currentRowChanged, this, [this](int row) {
            chosen_ = layerCount() - 1 - row;
            refresh();
        });
        onRefresh([this, list] {
            const QSignalBlocker notAChoice(list);
            const std::vector<Layer> stack = stackOf(surface());
            const int count = layerCount();
            while (list->count() > count) {
                delete list->takeItem(0);
            }
            for (int row = 0; row < count; ++row) {
                (row < list->count() ? list->item(row) : new QListWidgetItem(list))
                    ->setText(nameOf(stack[count - 1 - row]));
            }
            chosen_ = std::clamp(chosen_, 0, count - 1);
            list->setCurrentRow(count - 1 - chosen_);
        });
        addRow({}, {list});

        auto* add = new QPushButton("Add image");
        auto* ways = new QMenu(add);
        QAction* overUvs =
            ways->addAction("Over the texture coordinates…", this, [this] { addImage(false); });
        ways->addAction("Projected from this view…", this, [this] { addImage(true); });
        add->setMenu(ways);
        onRefresh([this, overUvs] { overUvs->setEnabled(hasUvs(surface())); });
        const auto remove = [this] {
            editStacks("Remove layer", [&](auto& stack) { stack.erase(stack.begin() + chosen_); });
        };
        addRow({},
               {add,
                button(
                    "Up", [this] { moveLayer(1); }, [this] { return chosen_ + 1 < layerCount(); }),
                button(
                    "Down", [this] { moveLayer(-1); }, [this] { return chosen_ > 0; }),
                button("Remove", remove, [this] { return layerCount() > 1; })});
    }

    void addLayerControls() {
        addRow(choice(
            "Layer mode", {"Replace", "Modulate", "Add", "Decal", "Blend"},
            [this] {
                const auto combine = layer().combine;
                const auto* mode = std::get_if<LayerMode>(&combine);
                return mode != nullptr ? static_cast<int>(*mode) : -1;
            },
            [this](int index) {
                editStacks("Layer mode", [&](auto& stack) {
                    stack[chosen_].combine = static_cast<LayerMode>(index);
                });
            }));
        addShare(
            "Strength", [this] { return layer().strength; },
            [this](double strength) {
                editStacks("Layer strength", [&](auto& stack) {
                    stack[chosen_].strength = static_cast<float>(strength);
                });
            });
        addHint("Textures are off, so no layer shows. T turns them on.",
                [this] { return surface().bare; });
    }

    Document* document_;
    Opener* opener_;
    const SceneView* view_;
    /// From the bottom of the stack.
    int chosen_ = 0;
};

} // namespace

Form* makeSurfacePanel(Workspace& workspace, Opener& opener, const SceneView& view) {
    return new SurfacePanel(workspace, opener, view);
}

} // namespace lamina::viewer
