#pragma once

#include <lamina/settings.hpp>

#include <QWidget>

namespace lamina::viewer {

/// Whether a reader's error says that it needs to be told a raw volume's layout.
bool asksForRawLayout(const QString& error);

/// The reading options that the user gives for `file`, or nothing if they decline.
std::optional<OptionValues> askRawLayout(QWidget* parent, const std::filesystem::path& file,
                                         const QString& error);

} // namespace lamina::viewer
