#include "welcome.hpp"

#include "convert.hpp"
#include "panels/form.hpp"

#include <QPushButton>

namespace lamina::viewer {

QWidget* makeWelcome(Opener& opener) {
    auto* card = new QWidget;
    card->setFixedWidth(60 * card->fontMetrics().horizontalAdvance('0'));
    auto* column = new QVBoxLayout(card);
    const auto addText = [&](const QString& text, const char* style) {
        QLabel* label = plainLabel(text);
        label->setStyleSheet(style);
        column->addWidget(label);
        return label;
    };
    const auto makeButton = [card](const QString& text, const char* style,
                                   const std::function<void()>& press) {
        auto* button = new QPushButton(text);
        button->setStyleSheet(style);
        QObject::connect(button, &QPushButton::clicked, card, press);
        return button;
    };
    addText("Lamina", "font-size: 26pt");
    addText("Open a surface scan or a volume scan, or drop its files here. Several files make one "
            "scene.",
            "")
        ->setForegroundRole(QPalette::PlaceholderText);
    column->addSpacing(14);

    auto* ways = new QHBoxLayout;
    constexpr const char* large = "padding: 10px";
    ways->addWidget(makeButton("Open files…", large,
                               [&opener] { opener.chooseFiles(Opener::Into::NewScene); }));
    ways->addWidget(makeButton("Open a folder…", large,
                               [&opener] { opener.chooseFolder(Opener::Into::NewScene); }));
    ways->addWidget(makeButton("Try the demo", large, [&opener] { opener.openDemo(); }));
    column->addLayout(ways);

    const Paths recent = recentFiles();
    if (!recent.empty()) {
        addText("Recent", "font-weight: bold; padding-top: 20px");
    }
    for (const std::filesystem::path& file : recent) {
        const QString text =
            card->fontMetrics().elidedText(shown(file.native()), Qt::ElideLeft, card->width() - 40);
        QPushButton* link = makeButton(
            QString(text).replace('&', "&&"),
            "QPushButton { border: 0; padding: 2px 0; text-align: left; color: palette(link) }"
            "QPushButton:hover, QPushButton:focus { text-decoration: underline }",
            [&opener, file] { opener.open({file}); });
        link->setCursor(Qt::PointingHandCursor);
        column->addWidget(link);
    }

    auto* page = new QWidget;
    (new QVBoxLayout(page))->addWidget(card, 0, Qt::AlignCenter);
    return page;
}

} // namespace lamina::viewer
