#include "window.hpp"

#include "panels/panels.hpp"
#include "welcome.hpp"

#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>

namespace lamina::viewer {
namespace {

Paths localFilesOf(const QMimeData& data) {
    Paths files;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            files.push_back(toPath(url.toLocalFile()));
        }
    }
    return files;
}

} // namespace

Window::Window(Workspace& workspace, OptionValues options)
    : workspace_(&workspace), views_(new ViewArea(workspace)),
      opener_(workspace, *tasks_,
              {this, [this] { return saver_.mayDiscard(); },
               [this](const QStringList& warnings) { messages_->showWarnings(warnings); }},
              std::move(options)),
      saver_(workspace, *tasks_, opener_, views_->mainView()) {
    workspace.say = [this](const QString& text) { statusBar()->showMessage(text, 10'000); };
    workspace.complain = [this](const QString& error) { messages_->showError(error); };
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    layOut();
    addStatusBar();
    addMenus();
    connect(&workspace.document.history(), &QUndoStack::cleanChanged, this,
            [this](bool clean) { setWindowModified(!clean); });
    resize(QSize(1280, 800).boundedTo(screen()->availableSize()));
}

void Window::layOut() {
    sidebar_ = makeSidebar(*workspace_, opener_, view());
    auto* split = new QSplitter;
    split->addWidget(views_);
    split->addWidget(sidebar_);
    split->setChildrenCollapsible(false);
    split->setStretchFactor(0, 1);
    split->setSizes({1, 1});

    auto* pages = new QStackedWidget;
    pages->addWidget(makeWelcome(opener_));
    pages->addWidget(split);
    workspace_->document.opened.connect(this, [this, pages, split] {
        setWindowTitle(shownName(opener_.current()) + "[*]");
        pages->setCurrentWidget(split);
        views_->setFocus();
        statusBar()->clearMessage();
    });

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(pages, 1);
    column->addWidget(messages_);
}

void Window::addStatusBar() {
    auto* engine = new QLabel;
    engine->setTextFormat(Qt::PlainText);
    engine->setForegroundRole(QPalette::PlaceholderText);
    view().frameShown.connect(this, [this, engine] {
        const BackendInfo& info = view().shownFrame()->backend;
        engine->setText(QString(info.backend == Backend::Cpu ? "CPU"
                                : info.accelerated           ? "GPU"
                                                             : "Software OpenGL") +
                        "  ·  H for help ");
        engine->setToolTip(plainToolTip(shown(info.renderer)));
    });
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(tasks_);
    statusBar()->addPermanentWidget(engine);
}

void Window::closeEvent(QCloseEvent* event) {
    event->setAccepted(saver_.mayDiscard());
}

void Window::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFilesOf(*event->mimeData()).empty()) {
        // A file manager deletes what it believes to have been moved.
        event->setDropAction(Qt::CopyAction);
        event->accept();
    }
}

void Window::dropEvent(QDropEvent* event) {
    const auto into = event->modifiers().testFlag(Qt::ControlModifier) ? Opener::Into::ThisScene
                                                                       : Opener::Into::NewScene;
    event->setDropAction(Qt::CopyAction);
    event->accept();
    // Later, so that a question does not hold up the program that the files came from.
    QTimer::singleShot(0, this, [this, into, files = localFilesOf(*event->mimeData())] {
        opener_.open(files, into);
    });
}

} // namespace lamina::viewer
