#include "document.hpp"

#include "convert.hpp"

#include <QCoreApplication>
#include <QKeyEvent>

#include <algorithm>

namespace lamina::viewer {

class Document::Edit : public QUndoCommand {
public:
    Edit(const QString& name, Document& document, Scene after)
        : QUndoCommand(name), document_(&document), gesture_(document.gesture_),
          before_(document.scene_), after_(std::move(after)) {}

    void undo() override { document_->show(before_); }
    void redo() override { document_->show(after_); }
    int id() const override { return gesture_; }
    bool mergeWith(const QUndoCommand* next) override {
        if (next->text() != text()) {
            return false;
        }
        after_ = static_cast<const Edit*>(next)->after_;
        return true;
    }

private:
    Document* document_;
    int gesture_;
    Scene before_;
    Scene after_;
};

Document::Document() {
    // A step can hold the last reference to a whole volume.
    history_.setUndoLimit(100);
    QCoreApplication::instance()->installEventFilter(this);
}

void Document::reset(Scene scene) {
    closing();
    history_.clear();
    scene_ = {};
    selection_.clear();
    show(std::move(scene));
    opened();
}

void Document::select(Selection selection) {
    selection_ = std::move(selection);
    selectionChanged();
}

void Document::edit(const QString& name, const std::function<void(Scene&)>& change) {
    Scene after = scene_;
    change(after);
    history_.push(new Edit(name, *this, std::move(after)));
}

void Document::editSelected(const QString& name, const std::function<void(Object&)>& change) {
    edit(name, [&](Scene& scene) {
        for (const std::size_t index : selection_) {
            change(scene.objects[index]);
        }
    });
}

bool Document::eventFilter(QObject* /*receiver*/, QEvent* event) {
    const bool newKey = event->type() == QEvent::ShortcutOverride &&
                        !static_cast<QKeyEvent*>(event)->isAutoRepeat();
    if (newKey || event->type() == QEvent::MouseButtonPress ||
        event->type() == QEvent::MouseButtonDblClick) {
        ++gesture_;
    }
    return false;
}

void Document::show(Scene scene) {
    const std::size_t count = scene_.objects.size();
    scene_ = std::move(scene);
    if (count != scene_.objects.size()) {
        const std::size_t firstNew = count < scene_.objects.size() ? count : 0;
        selection_ = scene_.objects.empty() ? Selection() : objectsOfFile(scene_, firstNew);
    }
    changed();
}

std::optional<std::size_t> firstShownVolume(const Scene& scene) {
    const auto found = std::ranges::find_if(
        scene.objects, [](const Object& object) { return object.visible && isVolume(object); });
    return found == scene.objects.end() ? std::optional<std::size_t>()
                                        : found - scene.objects.begin();
}

Selection objectsOfFile(const Scene& scene, std::size_t object) {
    const auto continuesFile = [&](std::size_t index) {
        const Provenance& before = scene.objects[index - 1].provenance;
        const Provenance& own = scene.objects[index].provenance;
        return own.index > before.index && own.file == before.file;
    };
    while (object > 0 && continuesFile(object)) {
        --object;
    }
    Selection run{object};
    while (run.back() + 1 < scene.objects.size() && continuesFile(run.back() + 1)) {
        run.push_back(run.back() + 1);
    }
    return run;
}

Box roughBounds(const Object& object, const glm::dmat4& transform) {
    if (const auto* surface = std::get_if<Surface>(&object.content)) {
        return surface->mesh.bounds().transformed(transform);
    }
    return Object{.content = object.content, .transform = transform}.bounds();
}

Box roughBounds(const Scene& scene) {
    Box all;
    for (const Object& object : scene.objects) {
        if (object.visible) {
            all.include(roughBounds(object, object.transform));
        }
    }
    return all.empty() ? Box{glm::dvec3(0), glm::dvec3(1)} : all;
}

QString shownLength(const Scene& scene, double length) {
    return shown(length) + (std::ranges::any_of(scene.objects, isVolume) ? " mm" : " units");
}

} // namespace lamina::viewer
