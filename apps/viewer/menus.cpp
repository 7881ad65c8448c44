#include "window.hpp"

#include "help.hpp"

#include <QColorDialog>
#include <QToolBar>

#include <algorithm>

namespace lamina::viewer {
namespace {

/// Low from the upper left, so that shallow relief casts long shading.
constexpr glm::dvec2 rakingLight(-65, 30);

void addRecentMenu(QMenu& menu, Opener& opener) {
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [&menu, &opener] {
        menu.clear();
        for (const std::filesystem::path& file : recentFiles()) {
            menu.addAction(shown(file.native()).replace('&', "&&"), &menu,
                           [&opener, file] { opener.open({file}); });
        }
        const bool any = !menu.isEmpty();
        menu.addSeparator();
        menu.addAction("Clear the list", &menu, forgetRecent)->setEnabled(any);
    });
}

/// Fills a menu with named values, of which the current one is ticked.
template <class Value>
void addChoices(QMenu& menu, const std::vector<std::pair<QString, Value>>& choices,
                const std::function<Value()>& get, const std::function<void(Value)>& set) {
    for (const auto& choice : choices) {
        const Value value = choice.second;
        QAction* action = menu.addAction(choice.first, &menu, [set, value] { set(value); });
        action->setCheckable(true);
        QObject::connect(&menu, &QMenu::aboutToShow, action,
                         [action, get, value] { action->setChecked(get() == value); });
    }
}

void addTool(QToolBar& tools, QAction* action, const QString& text) {
    action->setToolTip(action->iconText() + "  (" +
                       action->shortcut().toString(QKeySequence::NativeText) + ')');
    action->setIconText(text);
    tools.addAction(action);
}

} // namespace

QAction* Window::addCommand(QMenu& menu, const QString& text, const QList<QKeySequence>& keys,
                            std::function<void()> run) {
    QAction* action = menu.addAction(text, this, std::move(run));
    action->setShortcuts(keys);
    stateChanged_.connect(action, [this, action] {
        action->setEnabled(!workspace_->document.scene().objects.empty());
    });
    return action;
}

QAction* Window::addSwitch(QMenu& menu, const QString& text, const QKeySequence& key,
                           std::function<bool()> get, std::function<void(bool)> set) {
    QAction* action = addCommand(menu, text, {key}, [this, get, set = std::move(set)] {
        set(!get());
        stateChanged_();
    });
    action->setCheckable(true);
    stateChanged_.connect(action, [action, get = std::move(get)] { action->setChecked(get()); });
    return action;
}

void Window::confineToViews(QAction* action) {
    action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    views_->addAction(action);
}

void Window::addFileMenu(QToolBar& tools) {
    using enum Opener::Into;
    QMenu& file = *menuBar()->addMenu("&File");
    addTool(tools,
            file.addAction("&Open files…", QKeySequence::Open, this,
                           [this] { opener_.chooseFiles(NewScene); }),
            "Open");
    file.addAction("Open a &folder…", this, [this] { opener_.chooseFolder(NewScene); });
    addRecentMenu(*file.addMenu("Open &recent"), opener_);
    file.addAction("Open the &demo", this, [this] { opener_.openDemo(); });
    addTool(tools,
            addCommand(file, "&Add files…", {QKeySequence("Ctrl+Shift+O")},
                       [this] { opener_.chooseFiles(ThisScene); }),
            "Add");
    addCommand(file, "Add a folder…", {}, [this] { opener_.chooseFolder(ThisScene); });
    confineToViews(
        addCommand(file, "Previous in the folder", {Qt::Key_Left}, [this] { opener_.step(-1); }));
    confineToViews(
        addCommand(file, "Next in the folder", {Qt::Key_Right}, [this] { opener_.step(1); }));
    file.addSeparator();
    addCommand(file, "&Save the scene", {QKeySequence::Save}, [this] { saver_.saveScene(); });
    addCommand(file, "Save the scene as…", {QKeySequence("Ctrl+Shift+S")},
               [this] { saver_.saveSceneAs(); });
    addTool(tools,
            addCommand(file, "Save a &picture…", {QKeySequence("Ctrl+E")},
                       [this] { saver_.savePicture(); }),
            "Save picture");
    addCommand(file, "Save a screenshot", {Qt::Key_F12}, [this] { saver_.saveScreenshot(); });
    addCommand(file, "Save a &turntable…", {}, [this] { saver_.saveTurntable(); });
    using Size = std::optional<glm::ivec2>;
    addChoices<Size>(
        *file.addMenu("Size of pictures"),
        {{"As the view", {}},
         {"640 × 480", glm::ivec2(640, 480)},
         {"1920 × 1080", glm::ivec2(1920, 1080)},
         {"3840 × 2160", glm::ivec2(3840, 2160)}},
        [this] { return workspace_->pictureSize; },
        [this](Size size) { workspace_->pictureSize = size; });
    file.addSeparator();
    file.addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void Window::addViewMenu(QToolBar& tools) {
    Document& document = workspace_->document;
    QMenu& menu = *menuBar()->addMenu("&View");
    const auto orthographic = [this] {
        return views_->activeView().camera().value_or(Camera()).orthographic;
    };
    const auto frame = [this, orthographic](Camera camera) {
        camera.orthographic = orthographic();
        views_->activeView().frame(camera);
    };
    QAction* fit = addCommand(menu, "Reset the camera", {Qt::Key_Return, Qt::Key_Enter},
                              [frame] { frame({}); });
    confineToViews(fit);
    addTool(tools, fit, "Reset view");
    // An angle, even a full turn, rules out the default's own choice of direction.
    addCommand(menu, "Front", {Qt::Key_1}, [frame] { frame({.azimuth = 360}); });
    addCommand(menu, "Right", {Qt::Key_3}, [frame] { frame({.azimuth = 90}); });
    addCommand(menu, "Top", {Qt::Key_7}, [frame] { frame({.elevation = 90}); });
    addCommand(menu, "Isometric", {Qt::Key_9},
               [frame] { frame({.azimuth = 45, .elevation = 35.264}); });
    addSwitch(menu, "Orthographic", Qt::Key_5, orthographic,
              [this](bool on) { views_->activeView().setOrthographic(on); });
    using Up = std::optional<glm::dvec3>;
    std::vector<std::pair<QString, Up>> ups{{"Automatic", {}}};
    for (int i = 0; i < 6; ++i) {
        ups.emplace_back(QString(i % 2 == 0 ? "+" : "−") + "XYZ"[i / 2],
                         glm::dmat3(i % 2 == 0 ? 1 : -1)[i / 2]);
    }
    addChoices<Up>(
        *menu.addMenu("Up direction"), ups, [&document] { return document.scene().up; },
        [&document, frame](Up up) {
            if (document.current() != nullptr) {
                document.edit("Up direction", [&](Scene& scene) { scene.up = up; });
                frame({});
            }
        });
    menu.addSeparator();
    QAction* slices = addSwitch(
        menu, "Slices", Qt::Key_S, [this] { return views_->showsSlices(); },
        [this](bool on) { views_->showSlices(on); });
    stateChanged_.connect(slices, [slices, &document] {
        slices->setEnabled(firstShownVolume(document.scene()).has_value());
    });
    addTool(tools, slices, "Slices");
    addSwitch(
        menu, "Measure", Qt::Key_M, [this] { return workspace_->tool() == Tool::Measure; },
        [this](bool on) { workspace_->setTool(on ? Tool::Measure : Tool::None); });
    addSwitch(
        menu, "Sidebar", Qt::Key_F9, [this] { return !sidebar_->isHidden(); },
        [this](bool on) { sidebar_->setVisible(on); });
    addSwitch(
        menu, "Help", Qt::Key_H, [this] { return help_ != nullptr && !help_->isHidden(); },
        [this](bool on) {
            help_->setVisible(on);
            help_->raise();
        });
}

void Window::addLookMenu(QToolBar& tools) {
    Document& document = workspace_->document;
    const Scene& scene = document.scene();
    QMenu& menu = *menuBar()->addMenu("&Look");
    const auto addForSurfaces = [&](const QString& text, Qt::Key key, std::function<bool()> get,
                                    std::function<void(bool)> set) {
        QAction* action = addSwitch(menu, text, key, std::move(get), std::move(set));
        stateChanged_.connect(action, [action, &scene] {
            action->setEnabled(!std::ranges::all_of(scene.objects, isVolume));
        });
        addTool(tools, action, text);
    };
    const auto addSurfaceFlag = [&](const QString& text, Qt::Key key, bool Surface::* flag) {
        const auto get = [&scene, flag] {
            return std::ranges::any_of(scene.objects, [flag](const Object& object) {
                return !isVolume(object) && std::get<Surface>(object.content).*flag;
            });
        };
        addForSurfaces(text, key, get, [&document, text, flag](bool on) {
            document.edit(text, [&](Scene& edited) {
                for (Object& object : edited.objects) {
                    if (auto* surface = std::get_if<Surface>(&object.content)) {
                        surface->*flag = on;
                    }
                }
            });
        });
    };
    addForSurfaces(
        "Raking light", Qt::Key_L, [&scene] { return scene.light.has_value(); },
        [this, &document](bool on) {
            document.edit("Raking light", [&](Scene& edited) {
                edited.light = on ? std::optional(rakingLight) : std::nullopt;
            });
            workspace_->say(on ? "Drag with the right button to move the light." : "");
        });
    addSurfaceFlag("Textures off", Qt::Key_T, &Surface::bare);
    addSurfaceFlag("Wireframe", Qt::Key_W, &Surface::wireframe);
    addForSurfaces(
        "Colour by texture", Qt::Key_C, [this] { return workspace_->colorByTexture; },
        [this](bool on) {
            workspace_->colorByTexture = on;
            workspace_->modeChanged();
        });
    menu.addSeparator();
    addCommand(menu, "Background…", {}, [this, &document] {
        const QColor color = QColorDialog::getColor(toColor(document.scene().background), this);
        if (color.isValid()) {
            document.edit("Background", [&](Scene& edited) {
                edited.background = {color.redF(), color.greenF(), color.blueF()};
            });
        }
    });
}

void Window::addMenus() {
    QToolBar& tools = *addToolBar("Tools");
    tools.setMovable(false);
    tools.setToolButtonStyle(Qt::ToolButtonTextOnly);
    addFileMenu(tools);

    QUndoStack& history = workspace_->document.history();
    QAction* undo = history.createUndoAction(this);
    QAction* redo = history.createRedoAction(this);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")});
    menuBar()->addMenu("&Edit")->addActions({undo, redo});

    tools.addSeparator();
    addViewMenu(tools);
    tools.addSeparator();
    addLookMenu(tools);
    help_ = makeHelpCard(*views_, *menuBar());

    for (Signal* signal :
         {&workspace_->document.changed, &workspace_->modeChanged, &view().cameraFitted}) {
        signal->connect(this, [this] { stateChanged_(); });
    }
    stateChanged_();
}

} // namespace lamina::viewer
