#include "theme.hpp"

#include <QApplication>
#include <QPalette>

namespace lamina::viewer {

void setUpApplication() {
    QApplication::setOrganizationName("lamina");
    QApplication::setApplicationName("viewer");
    QApplication::setApplicationDisplayName("Lamina");
    QApplication::setStyle("Fusion");

    QPalette palette(QColor(76, 80, 88), QColor(60, 63, 70));
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, {228, 230, 234});
        palette.setColor(QPalette::Disabled, role, {134, 137, 144});
    }
    palette.setColor(QPalette::Base, {30, 32, 36});
    palette.setColor(QPalette::ToolTipBase, {30, 32, 36});
    palette.setColor(QPalette::Mid, {76, 80, 90});
    palette.setColor(QPalette::PlaceholderText, {176, 180, 189});
    palette.setColor(QPalette::Highlight, {56, 112, 190});
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, {130, 180, 255});
    palette.setColor(QPalette::Disabled, QPalette::Light, Qt::transparent);
    QApplication::setPalette(palette);
}

} // namespace lamina::viewer
