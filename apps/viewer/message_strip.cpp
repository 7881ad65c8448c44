#include "message_strip.hpp"

#include <QHBoxLayout>
#include <QToolButton>

#include <algorithm>

namespace lamina::viewer {

MessageStrip::MessageStrip() {
    text_->setAccessibleName("Messages");
    text_->setReadOnly(true);
    text_->setFrameShape(NoFrame);
    text_->setFocusPolicy(Qt::ClickFocus);
    auto* dismiss = new QToolButton;
    dismiss->setText("Dismiss");
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 3, 6, 3);
    row->addWidget(text_);
    row->addWidget(dismiss, 0, Qt::AlignTop);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();
}

void MessageStrip::showError(const QString& error) {
    showText(error, "#6b2a2a");
}

void MessageStrip::showWarnings(const QStringList& warnings) {
    showText(warnings.join('\n'), "#54451c");
}

void MessageStrip::showText(const QString& text, const QString& color) {
    setStyleSheet("QFrame { background: " + color + " }");
    text_->setPlainText(text);
    // A hidden text has no layout yet, so its lines are counted at about the width it will get.
    const QFontMetrics font = fontMetrics();
    const QRect room(0, 0, window()->width() * 85 / 100, 0);
    const int lines = font.boundingRect(room, Qt::TextWordWrap, text).height() / font.height();
    text_->setFixedHeight((std::clamp(lines, 1, 4) * (font.lineSpacing() + 1)) + 10);
    setVisible(!text.isEmpty());
}

} // namespace lamina::viewer
