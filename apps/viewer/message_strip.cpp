#include "message_strip.hpp"

#include <QAbstractTextDocumentLayout>
#include <QHBoxLayout>
#include <QToolButton>

#include <algorithm>

namespace lamina::viewer {

MessageStrip::MessageStrip() {
    text_->setAccessibleName("Messages");
    text_->setReadOnly(true);
    text_->setFrameShape(NoFrame);
    text_->setFocusPolicy(Qt::ClickFocus);
    // A plain text document's height is its number of lines.
    connect(text_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged,
            this, [this](QSizeF size) {
                text_->setFixedHeight(
                    (std::clamp(qRound(size.height()), 1, 4) * (fontMetrics().lineSpacing() + 1)) +
                    10);
            });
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
    setVisible(!text.isEmpty());
}

} // namespace lamina::viewer
