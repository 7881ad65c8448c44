#include "panels/panels.hpp"

namespace lamina::viewer {

Form* makeMeasurePanel(Workspace& workspace) {
    auto* form = new Form(workspace);
    std::vector<Anchor>& points = workspace.marks.measured;
    const auto any = [&points] { return !points.empty(); };
    form->addHint([&points] {
        return points.size() % 2 == 0 ? "Click two points on a surface, a volume or a slice. "
                                        "Dragging still turns the view."
                                      : "Now click the second point.";
    });

    QLabel* distances = plainLabel();
    distances->setAccessibleName("Distances");
    distances->setTextInteractionFlags(Qt::TextSelectableByMouse);
    form->onRefresh([distances, &points, &scene = workspace.document.scene()] {
        QStringList lines;
        for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
            const double length =
                glm::distance(points[i].inWorld(scene), points[i + 1].inWorld(scene));
            lines << QString("Distance %1:  %2").arg((i / 2) + 1).arg(shownLength(scene, length));
        }
        distances->setText(lines.join('\n'));
    });
    form->addRow({}, {distances}, [&points] { return points.size() > 1; });

    const auto keep = [&points, &workspace](std::size_t count) {
        points.resize(count);
        workspace.marksChanged();
    };
    form->addRow({},
                 {form->button(
                      "Remove last", [keep, &points] { keep((points.size() - 1) / 2 * 2); }, any),
                  form->button("Remove all", [keep] { keep(0); }, any)});
    return form;
}

} // namespace lamina::viewer
