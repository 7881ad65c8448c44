#pragma once

#include <QPlainTextEdit>

namespace lamina::viewer {

/// Errors or warnings, which stay below the views until they are dismissed or replaced.
class MessageStrip : public QFrame {
public:
    MessageStrip();

    void showError(const QString& error);
    /// Without any, the strip goes away.
    void showWarnings(const QStringList& warnings);

private:
    void showText(const QString& text, const QString& color);

    QPlainTextEdit* text_ = new QPlainTextEdit;
};

} // namespace lamina::viewer
