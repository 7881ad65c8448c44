#include "help.hpp"

#include <QLabel>

namespace lamina::viewer {
namespace {

QString helpRow(const QString& what, const QString& how) {
    return "<tr><td style='color: #ffcd50; padding-right: 12px'>" + how + "</td><td>" + what +
           "</td></tr>";
}

QString helpHeading(const QString& text) {
    return "<tr><td colspan=2 style='padding: 10px 0 3px 0'><b>" + text + "</b></td></tr>";
}

QString keysOf(const QMenu& menu) {
    QString rows = helpHeading(menu.menuAction()->iconText());
    for (const QAction* action : menu.actions()) {
        if (!action->shortcut().isEmpty()) {
            rows += helpRow(action->text().remove('&').remove("…"),
                            action->shortcut().toString(QKeySequence::NativeText));
        }
    }
    return rows;
}

} // namespace

QWidget* makeHelpCard(QWidget& views, const QMenuBar& menus) {
    QString left = helpHeading("3D view") + helpRow("Turn", "Drag") +
                   helpRow("Pan", "Middle or Shift drag") + helpRow("Zoom", "Wheel") +
                   helpRow("Set the pivot", "Double click") +
                   helpRow("Move the raking light", "Right drag") + helpHeading("Slices") +
                   helpRow("Move the crosshair", "Drag") + helpRow("Step through", "Wheel") +
                   helpRow("Zoom", "Ctrl wheel") + helpRow("Pan", "Middle or Shift drag") +
                   helpRow("Brightness and contrast", "Right drag");
    QString right;
    for (const QAction* entry : menus.actions()) {
        (entry == menus.actions().front() ? left : right) += keysOf(*QMenu::menuInAction(entry));
    }
    auto* card = new QLabel("<table><tr><td><table>" + left +
                                "</table></td><td style='padding-left: 28px'><table>" + right +
                                "</table></td></tr></table>",
                            &views);
    card->setAccessibleName("Help");
    card->setAttribute(Qt::WA_TransparentForMouseEvents);
    card->setStyleSheet(
        "background: rgba(12, 13, 16, 240); border-radius: 8px; padding: 2px 12px 10px 12px");
    card->adjustSize();
    card->move(12, 12);
    card->hide();
    return card;
}

} // namespace lamina::viewer
