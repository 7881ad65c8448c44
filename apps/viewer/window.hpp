#pragma once

#include "message_strip.hpp"
#include "saver.hpp"
#include "views/view_area.hpp"

#include <QMainWindow>

namespace lamina::viewer {

/// The viewer. The workspace must outlive it.
class Window : public QMainWindow {
public:
    Window(Workspace& workspace, OptionValues options);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    /// A half-typed number is committed when its box is hidden, which needs a whole window.
    ~Window() override { hide(); }

    Opener& opener() { return opener_; }
    SceneView& view() const { return views_->mainView(); }
    /// Whether nothing is loading or saving, and all pictures are final.
    bool idle() const { return tasks_->idle() && views_->idle(); }

private:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    void layOut();
    void addStatusBar();

    // In menus.cpp.
    void addMenus();
    void addFileMenu(QToolBar& tools);
    void addViewMenu(QToolBar& tools);
    void addLookMenu(QToolBar& tools);
    /// An action that is enabled while there is a scene.
    QAction* addCommand(QMenu& menu, const QString& text, const QList<QKeySequence>& keys,
                        std::function<void()> run);
    QAction* addSwitch(QMenu& menu, const QString& text, const QKeySequence& key,
                       std::function<bool()> get, std::function<void(bool)> set);
    /// Keeps the action's keys from the sidebar, whose controls have their own use for them.
    void confineToViews(QAction* action);

    Workspace* workspace_;
    TaskBar* tasks_ = new TaskBar;
    MessageStrip* messages_ = new MessageStrip;
    ViewArea* views_;
    QWidget* sidebar_ = nullptr;
    QWidget* help_ = nullptr;
    Opener opener_;
    Saver saver_;
    /// Fires whenever an action's state may have changed.
    Signal stateChanged_;
};

} // namespace lamina::viewer
