#pragma once

#include "signal.hpp"

#include <lamina/scene.hpp>

#include <QUndoStack>

namespace lamina::viewer {

/// Indices into `Scene::objects`, in ascending order.
using Selection = std::vector<std::size_t>;

/// The open scene, its history and its selected objects. The scene's camera stays the one that it
/// was opened with: looking around is not an edit.
class Document : public QObject {
public:
    Document();

    const Scene& scene() const { return scene_; }
    QUndoStack& history() { return history_; }
    const Selection& selection() const { return selection_; }

    /// Starts again, without a history.
    void reset(Scene scene);
    void select(Selection selection);

    /// Edits of one name are one step of the history until a button or key is pressed again.
    void edit(const QString& name, const std::function<void(Scene&)>& change);
    void editSelected(const QString& name, const std::function<void(Object&)>& change);

    /// Changes the selected surfaces, or the selected volumes.
    template <class Content>
    void editSelected(const QString& name, const std::function<void(Content&)>& change) {
        editSelected(name, [&](Object& object) {
            if (auto* content = std::get_if<Content>(&object.content)) {
                change(*content);
            }
        });
    }

    /// The first selected object, or null.
    const Object* current() const {
        return selection_.empty() ? nullptr : &scene_.objects[selection_.front()];
    }
    template <class Content> const Content* current() const {
        return selection_.empty() ? nullptr : std::get_if<Content>(&current()->content);
    }

    /// These two come before and after `changed` when the scene is another one.
    Signal closing;
    Signal opened;
    Signal changed;
    Signal selectionChanged;

private:
    class Edit;

    bool eventFilter(QObject* receiver, QEvent* event) override;
    void show(Scene scene);

    Scene scene_;
    Selection selection_;
    QUndoStack history_;
    int gesture_ = 0;
};

inline bool isVolume(const Object& object) {
    return std::holds_alternative<Medium>(object.content);
}

/// The volume that slices show.
std::optional<std::size_t> firstShownVolume(const Scene& scene);

/// The run of objects around `object` that came from one file.
Selection objectsOfFile(const Scene& scene, std::size_t object);

/// A box around the object under `transform`. It is loose, but visits no vertices.
Box roughBounds(const Object& object, const glm::dmat4& transform);
/// The same around all visible objects, or the unit cube if there are none.
Box roughBounds(const Scene& scene);

/// A length with its unit. Only volumes state one.
QString shownLength(const Scene& scene, double length);

} // namespace lamina::viewer
