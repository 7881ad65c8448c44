#include "panels/panels.hpp"

#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>

#include <algorithm>

namespace lamina::viewer {
namespace {

constexpr std::array toolOfTab{Tool::None, Tool::None, Tool::Cut, Tool::Measure, Tool::Align};

QWidget* pageOf(std::initializer_list<Form*> forms) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(4, 12, 4, 4);
    for (Form* form : forms) {
        column->addWidget(form);
        form->refresh();
    }
    column->addStretch();
    auto* page = new QScrollArea;
    page->setWidget(content);
    page->setWidgetResizable(true);
    page->setFrameShape(QFrame::NoFrame);
    page->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return page;
}

} // namespace

QWidget* makeSidebar(Workspace& workspace, Opener& opener, const SceneView& view) {
    auto* tabs = new QTabWidget;
    tabs->setDocumentMode(true);
    tabs->setUsesScrollButtons(false);
    tabs->tabBar()->setExpanding(true);
    tabs->tabBar()->setDrawBase(false);
    tabs->addTab(
        pageOf({makeSurfacePanel(workspace, opener, view), makeVolumePanel(workspace, opener)}),
        "Look");
    tabs->addTab(pageOf({makePlacePanel(workspace)}), "Place");
    tabs->addTab(pageOf({makeCutPanel(workspace, view)}), "Cut");
    tabs->addTab(pageOf({makeMeasurePanel(workspace)}), "Measure");
    tabs->addTab(pageOf({makeAlignPanel(workspace)}), "Align");
    QObject::connect(tabs, &QTabWidget::currentChanged, tabs,
                     [&workspace](int tab) { workspace.setTool(toolOfTab.at(tab)); });
    workspace.modeChanged.connect(tabs, [tabs, &workspace] {
        if (toolOfTab.at(tabs->currentIndex()) != workspace.tool()) {
            tabs->setCurrentIndex(static_cast<int>(std::ranges::find(toolOfTab, workspace.tool()) -
                                                   toolOfTab.begin()));
        }
    });

    auto* sidebar = new QWidget;
    sidebar->setMinimumWidth(sidebar->fontMetrics().horizontalAdvance('0') * 39);
    auto* column = new QVBoxLayout(sidebar);
    column->setContentsMargins(6, 2, 8, 0);
    column->addWidget(makeObjectList(workspace));
    column->addWidget(tabs, 1);
    return sidebar;
}

} // namespace lamina::viewer
