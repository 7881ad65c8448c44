#pragma once

#include <lamina/image.hpp>

#include <QColor>
#include <QImage>
#include <QString>

// Between the library's types and Qt's.
namespace lamina::viewer {

std::filesystem::path toPath(const QString& name);
QString toString(const std::filesystem::path& path);

/// Text from a file or the library, without control characters.
QString shown(std::string_view text);
/// The last part of a file's or folder's path.
QString shownName(const std::filesystem::path& path);
/// Tooltips guess whether their text is HTML. This is `text` in a form that leaves no doubt.
QString plainToolTip(const QString& text);
/// About `digits` significant digits, but all before the point.
QString shown(double number, int digits = 4);

/// In the format that Qt paints fastest.
QImage toImage(const Picture& picture, bool transparent);

inline QColor toColor(const glm::vec3& rgb) {
    return QColor::fromRgbF(rgb.r, rgb.g, rgb.b);
}
inline glm::dvec2 toVector(const QPointF& point) {
    return {point.x(), point.y()};
}
inline QPointF toPoint(const glm::dvec2& vector) {
    return {vector.x, vector.y};
}
inline glm::ivec2 toVector(const QSize& size) {
    return {size.width(), size.height()};
}

} // namespace lamina::viewer
