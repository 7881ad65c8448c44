#pragma once

#include "window.hpp"

#include <QAbstractButton>
#include <QDialog>

namespace lamina::viewer {

/// Works a real window with the mouse and the keyboard. Each step waits until the window is idle,
/// and throws if it cannot be done.
class User {
public:
    explicit User(const QStringList& files = {}, OptionValues options = {});

    const Scene& scene() const { return workspace.document.scene(); }
    SceneView& view() const { return window.view(); }
    QImage picture() const { return view().shownFrame().value().image; }
    /// Where the 3D view shows a world point.
    static QPoint pixelOf(const SceneView& view, const glm::dvec3& world);
    /// The errors and warnings that are in sight.
    QString messages() const;

    /// The visible widget with this accessible name.
    template <class Widget = QWidget> Widget& find(const QString& name) const {
        return dynamic_cast<Widget&>(findWidget(name));
    }

    void wait() const;
    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void click(QWidget& widget, QPoint at, Qt::MouseButton button = Qt::LeftButton) const;
    void drag(QWidget& widget, QPoint from, QPoint by,
              Qt::MouseButton button = Qt::LeftButton) const;
    void roll(QWidget& widget, QPoint at, int notches) const;
    void press(const QString& buttonText) const;
    void type(const QString& name, const QString& text) const;
    void choose(const QString& name, const QString& item) const;
    void slide(const QString& name, double share) const;
    void trigger(const QString& actionText) const;
    void openTab(const QString& text) const;
    void drop(const QString& file);

    /// These answer the next dialog that opens.
    void answer(std::function<void(QDialog&)> reply);
    void answerWithFile(const QString& file);

    Workspace workspace{{}};
    Window window;

private:
    QWidget& findWidget(const QString& name) const;

    QTimer dialogWatch_;
    std::function<void(QDialog&)> reply_;
};

} // namespace lamina::viewer
