#include "convert.hpp"

#include <lamina/error.hpp>

#include <QFile>

namespace lamina::viewer {

std::filesystem::path toPath(const QString& name) {
    return QFile::encodeName(name).toStdString();
}

QString toString(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

QString shown(std::string_view text) {
    return QString::fromStdString(printable(text));
}

QString shownName(const std::filesystem::path& path) {
    return shown((path.has_filename() ? path : path.parent_path()).filename().native());
}

QString plainToolTip(const QString& text) {
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

QString shown(double number, int digits) {
    constexpr double negligible = 1e-12;
    if (std::abs(number) < negligible) {
        return "0";
    }
    const int whole = QString::number(number, 'e', 6).section('e', 1).toInt() + 1;
    QString text = QString::number(number, 'f', std::max(0, digits - whole));
    while (text.contains('.') && (text.endsWith('0') || text.endsWith('.'))) {
        text.chop(1);
    }
    return text;
}

QImage toImage(const Picture& picture, bool transparent) {
    const QImage borrowed(reinterpret_cast<const uchar*>(picture.pixels.data()), picture.size.x,
                          picture.size.y,
                          transparent ? QImage::Format_RGBA8888 : QImage::Format_RGBX8888);
    return borrowed.convertToFormat(transparent ? QImage::Format_ARGB32_Premultiplied
                                                : QImage::Format_RGB32);
}

} // namespace lamina::viewer
