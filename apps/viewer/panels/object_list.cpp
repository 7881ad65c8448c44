#include "panels/panels.hpp"

#include <QAction>
#include <QTreeWidget>

#include <algorithm>

namespace lamina::viewer {
namespace {

QString describe(const Object& object) {
    if (const auto* surface = std::get_if<Surface>(&object.content)) {
        return QString("%L1 %2")
            .arg(surface->mesh->primitiveCount())
            .arg(surface->mesh->isPointCloud() ? "points" : "triangles");
    }
    const glm::ivec3 size = std::get<Medium>(object.content).volume->size;
    return QString("%1 × %2 × %3 voxels").arg(size.x).arg(size.y).arg(size.z);
}

/// A row for each file, with rows below it if the file has several objects.
class ObjectList : public QTreeWidget {
public:
    explicit ObjectList(Document& document) : document_(&document) {
        setAccessibleName("Objects");
        setHeaderHidden(true);
        setUniformRowHeights(true);
        setIndentation(14);
        setTextElideMode(Qt::ElideMiddle);
        setContextMenuPolicy(Qt::ActionsContextMenu);
        QAction* remove = addAction("Remove from the scene", QKeySequence::Delete, this,
                                    [this] { removeSelected(); });
        remove->setShortcutContext(Qt::WidgetShortcut);
        connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* row) {
            if (row != nullptr) {
                document_->select(objectsOf(row));
            }
        });
        connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* row) {
            const bool visible = row->checkState(0) != Qt::Unchecked;
            document_->edit(visible ? "Show" : "Hide", [&](Scene& scene) {
                for (const std::size_t index : objectsOf(row)) {
                    scene.objects[index].visible = visible;
                }
            });
        });
        document.changed.connect(this, [this] { refresh(); });
        document.opened.connect(this, [this] {
            rebuild();
            refresh();
        });
    }

private:
    const Selection& objectsOf(const QTreeWidgetItem* row) const {
        return rows_.at(row->data(0, Qt::UserRole).toUInt()).second;
    }

    QTreeWidgetItem* addRow(QTreeWidgetItem* parent, const QString& name, Selection objects) {
        const Object& first = document_->scene().objects[objects.front()];
        const QString facts =
            objects.size() == 1 ? describe(first) : QString("%L1 objects").arg(objects.size());
        auto* row = new QTreeWidgetItem(parent, {name});
        row->setData(0, Qt::UserRole, static_cast<uint>(rows_.size()));
        row->setToolTip(0, plainToolTip(shown(first.provenance.file.native()) + "\n" + facts));
        rows_.emplace_back(row, std::move(objects));
        return row;
    }

    void rebuild() {
        const QSignalBlocker notAnEdit(this);
        const Scene& scene = document_->scene();
        clear();
        rows_.clear();
        for (count_ = 0; count_ < scene.objects.size();) {
            const Selection group = objectsOfFile(scene, count_);
            const Object& first = scene.objects[count_];
            const bool several = group.size() > 1;
            QTreeWidgetItem* file =
                addRow(invisibleRootItem(),
                       several ? shownName(first.provenance.file) : shown(first.name), group);
            for (std::size_t i = 0; several && i < group.size(); ++i) {
                addRow(file, shown(scene.objects[group[i]].name), {group[i]});
            }
            file->setExpanded(group.size() == scene.objects.size());
            count_ += group.size();
        }
        setRootIsDecorated(std::cmp_greater(rows_.size(), topLevelItemCount()));
        const int shownRows = std::clamp(static_cast<int>(rows_.size()), 2, 6);
        setFixedHeight((shownRows * std::max(sizeHintForRow(0), fontMetrics().height())) +
                       (2 * frameWidth()));
    }

    void refresh() {
        const Scene& scene = document_->scene();
        if (count_ != scene.objects.size()) {
            rebuild();
        }
        const QSignalBlocker notAnEdit(this);
        for (const auto& [row, objects] : rows_) {
            const auto visible = std::ranges::count_if(
                objects, [&](std::size_t index) { return scene.objects[index].visible; });
            row->setCheckState(0, visible == 0                     ? Qt::Unchecked
                                  : visible == std::ssize(objects) ? Qt::Checked
                                                                   : Qt::PartiallyChecked);
            if (objects == document_->selection() && currentItem() != row) {
                setCurrentItem(row);
            }
        }
    }

    void removeSelected() {
        // The last objects stay: without them the window would not offer to undo.
        const Selection& selection = document_->selection();
        if (!selection.empty() && selection.size() < count_) {
            document_->edit("Remove", [&](Scene& scene) {
                const auto first =
                    scene.objects.begin() + static_cast<std::ptrdiff_t>(selection.front());
                scene.objects.erase(first, first + std::ssize(selection));
            });
        }
    }

    Document* document_;
    std::vector<std::pair<QTreeWidgetItem*, Selection>> rows_;
    std::size_t count_ = 0;
};

} // namespace

QWidget* makeObjectList(Workspace& workspace) {
    return new ObjectList(workspace.document);
}

} // namespace lamina::viewer
