#include "views/atlas_colors.hpp"

#include "convert.hpp"
#include "views/overlays.hpp"

#include <map>

namespace lamina::viewer {
namespace {

QColor atlasColor(std::size_t number) {
    // Steps of the golden angle keep the hues of neighbouring numbers apart.
    return QColor::fromHsv(static_cast<int>(((number * 137) + 205) % 360),
                           number / 3 % 2 == 0 ? 160 : 95, number / 6 % 2 == 0 ? 255 : 190);
}

/// The same image each time, so that a renderer keeps what it made of it.
const Image& flatImage(const QColor& color) {
    static std::map<QRgb, Image> images;
    const Rgba pixel(color.red(), color.green(), color.blue(), 255);
    return images.try_emplace(color.rgb(), Picture{{1, 1}, {pixel}}).first->second;
}

} // namespace

Scene coloredByTexture(Scene scene) {
    std::map<const void*, std::size_t> numbers;
    for (const Image& atlas : numberedAtlases(scene.objects)) {
        numbers.emplace(atlas.identity(), numbers.size());
    }
    for (Object& object : scene.objects) {
        auto* surface = std::get_if<Surface>(&object.content);
        if (surface == nullptr) {
            continue;
        }
        // Projected, the layer needs no UVs.
        Layer colors{.sampling = Sampling(), .projection = PlaneProjection()};
        for (const Image& atlas : surface->mesh.atlases()) {
            colors.images.push_back(flatImage(atlasColor(numbers.at(atlas.identity()))));
        }
        // A lone image would also cover the faces that have no texture.
        colors.images.push_back(flatImage(Qt::white));
        *surface = {.mesh = surface->mesh,
                    .layers = {colors},
                    .color = glm::vec4(1),
                    .opacity = surface->opacity,
                    .lighting = Lighting::On,
                    .wireframe = surface->wireframe};
    }
    return scene;
}

void drawAtlasLegend(QPainter& painter, const Scene& scene) {
    const std::vector<Image> atlases = numberedAtlases(scene.objects);
    QPointF at(10, 10);
    if (atlases.empty()) {
        drawLabel(painter, at, "No textures");
    }
    for (std::size_t i = 0; i < atlases.size(); ++i) {
        if (at.y() > painter.window().height() - 150) {
            drawLabel(painter, at, QString("and %1 more").arg(atlases.size() - i));
            break;
        }
        const Image& atlas = atlases[i];
        const QString name =
            atlas.path().empty() ? "Atlas " + QString::number(i) : shownName(atlas.path());
        const QRectF plate =
            drawLabel(painter, at + QPointF(18, 0),
                      name + QString("  %1 × %2").arg(atlas.size().x).arg(atlas.size().y));
        drawDot(painter, {at.x() + 7, plate.center().y()}, 7, atlasColor(i));
        at.ry() += plate.height() + 2;
    }
}

} // namespace lamina::viewer
