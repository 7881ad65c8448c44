#include "places.hpp"

#include "convert.hpp"

#include <lamina/io.hpp>

#include <QCollator>
#include <QDir>
#include <QSettings>

#include <algorithm>

namespace lamina::viewer {

QStringList openablePatterns() {
    QStringList patterns{"*.lamina.json"};
    for (const std::string& extension : objectExtensions()) {
        patterns << '*' + QString::fromStdString(extension)
                 << '*' + QString::fromStdString(extension) + ".gz";
    }
    return patterns;
}

std::optional<std::filesystem::path> neighbourOf(const std::filesystem::path& path, int step) {
    const QFileInfo own(QDir::cleanPath(toString(absolute(path))));
    QStringList names = own.isDir() ? own.dir().entryList(QDir::Dirs | QDir::NoDotAndDotDot)
                                    : own.dir().entryList(openablePatterns(), QDir::Files);
    if (!names.contains(own.fileName())) {
        names << own.fileName();
    }
    if (names.size() < 2) {
        return std::nullopt;
    }
    // The C locale cannot compare numbers.
    QCollator order{QLocale(QLocale::English)};
    order.setNumericMode(true);
    std::ranges::sort(names, order);
    const auto index = (names.indexOf(own.fileName()) + names.size() + step) % names.size();
    return toPath(own.dir().filePath(names[index]));
}

Paths recentFiles() {
    Paths paths;
    for (const QString& name : QSettings().value("recent").toStringList()) {
        if (QFileInfo::exists(name)) {
            paths.push_back(toPath(name));
        }
    }
    return paths;
}

void rememberRecent(const std::filesystem::path& path) {
    constexpr int most = 8;
    QSettings settings;
    QStringList names = settings.value("recent").toStringList();
    names.prepend(QDir::cleanPath(toString(absolute(path))));
    names.removeDuplicates();
    settings.setValue("recent", names.mid(0, most));
}

void forgetRecent() {
    QSettings().remove("recent");
}

} // namespace lamina::viewer
