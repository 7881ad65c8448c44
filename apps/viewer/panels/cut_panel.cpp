#include "panels/panels.hpp"

namespace lamina::viewer {
namespace {

/// How far the scene reaches along `normal`, as the lowest and highest n·p.
glm::dvec2 reachAlong(const glm::dvec3& normal, const Scene& scene) {
    const Box bounds = roughBounds(scene);
    const double half = std::max(glm::dot(glm::abs(normal), bounds.size()) / 2, 1e-12);
    return glm::dot(normal, bounds.center()) + glm::dvec2(-half, half);
}

void addCropBox(Form& form, Document& document) {
    const Scene& scene = document.scene();
    const auto cropped = [&scene] { return scene.crop.has_value(); };
    form.addRow({}, {form.check("Crop box", cropped, [&document](bool on) {
                    document.edit("Crop box", [&](Scene& edited) {
                        edited.crop = on ? std::optional(roughBounds(edited)) : std::nullopt;
                    });
                })});
    for (int axis = 0; axis < 3; ++axis) {
        const auto end = [&](const QString& name, int side) {
            NumberBox* box = form.number(
                name + "XYZ"[axis],
                [&scene, side] {
                    const Box crop = scene.crop.value_or(Box{glm::dvec3(0), glm::dvec3(0)});
                    return (side < 3 ? crop.low : crop.high)[side % 3];
                },
                [&document, side](double value) {
                    document.edit("Crop", [&](Scene& edited) {
                        if (edited.crop) {
                            moveSide(*edited.crop, side, value);
                        }
                    });
                });
            form.onRefresh([&scene, box] {
                box->setSingleStep(glm::length(roughBounds(scene).size()) / 200);
            });
            return box;
        };
        form.addRow(QChar("XYZ"[axis]), {end("Lowest ", axis), end("Highest ", axis + 3)}, cropped);
    }
    form.addHint(
        "Drag the coloured dots in the view. A side that faces you has none until you turn it.",
        cropped);
}

void addClipPlane(Form& form, Document& document, const SceneView& view) {
    const Scene& scene = document.scene();
    const auto clipped = [&scene] { return !scene.clipPlanes.empty(); };
    const auto ahead = [&view] {
        const auto& camera = view.camera();
        return camera ? Lens(*camera, {1, 1}).ahead() : glm::dvec3(0, 1, 0);
    };
    // The panel sets the first plane. Those that an option added keep their handles in the view.
    const auto cutAcross = [&document](const glm::dvec3& normal) {
        document.edit("Clip plane", [&](Scene& edited) {
            edited.clipPlanes.resize(std::max<std::size_t>(edited.clipPlanes.size(), 1));
            edited.clipPlanes[0] = {normal, glm::dot(normal, roughBounds(edited).center())};
        });
    };
    form.addRow({}, {form.check("Clip plane", clipped, [&document, cutAcross, ahead](bool on) {
                    if (on) {
                        cutAcross(ahead());
                    } else {
                        document.edit("No clip plane",
                                      [](Scene& edited) { edited.clipPlanes.clear(); });
                    }
                })});
    std::vector<QWidget*> directions(3);
    for (int axis = 0; axis < 3; ++axis) {
        directions[axis] = form.button(QChar("XYZ"[axis]), [axis, cutAcross, ahead] {
            // The half that is nearer to the eye goes.
            cutAcross(glm::dmat3(ahead()[axis] < 0 ? -1 : 1)[axis]);
        });
    }
    directions.push_back(form.button("View", [cutAcross, ahead] { cutAcross(ahead()); }));
    directions.push_back(form.button("Flip", [&document] {
        document.edit("Flip clip plane", [](Scene& edited) { edited.clipPlanes.at(0) *= -1; });
    }));
    form.addRow("Across", directions, clipped);
    form.addShare(
        "Depth",
        [&scene] {
            const glm::dvec4 plane = scene.clipPlanes.empty() ? glm::dvec4(1) : scene.clipPlanes[0];
            const glm::dvec2 reach = reachAlong(plane, scene);
            return glm::clamp((plane.w - reach.x) / (reach.y - reach.x), 0.0, 1.0);
        },
        [&document](double share) {
            document.edit("Move clip plane", [&](Scene& edited) {
                const glm::dvec2 reach = reachAlong(edited.clipPlanes.at(0), edited);
                edited.clipPlanes[0].w = glm::mix(reach.x, reach.y, share);
            });
        },
        clipped);
    form.addHint("In the view, the yellow dot slides the plane and the white one tilts it.",
                 clipped);
}

} // namespace

Form* makeCutPanel(Workspace& workspace, const SceneView& view) {
    auto* form = new Form(workspace);
    addCropBox(*form, workspace.document);
    addClipPlane(*form, workspace.document, view);
    return form;
}

} // namespace lamina::viewer
