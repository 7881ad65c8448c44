#pragma once

#include "io/surface/ply_table.hpp"
#include "io/surface/vertices.hpp"

namespace lamina::io {

/// The colours of a table's records, if it has any.
class PlyColors {
public:
    explicit PlyColors(PlyTable& table)
        : table_(&table),
          columns_{table.scalar("red diffuse_red r"), table.scalar("green diffuse_green g"),
                   table.scalar("blue diffuse_blue b"), table.scalar("alpha diffuse_alpha")} {}

    bool present() const { return columns_[0] && columns_[1] && columns_[2]; }

    void take(std::size_t count) {
        for (std::size_t i = 0; i < count && present(); ++i) {
            const auto channel = [&](std::size_t c) {
                return static_cast<float>((*table_)[columns_[c]][i]);
            };
            const glm::vec4 color(channel(0), channel(1), channel(2), columns_[3] ? channel(3) : 0);
            highest_ = glm::max(highest_, color);
            stored_.push_back(color);
        }
    }

    std::vector<Rgba> finish() const {
        if (!present()) {
            return {};
        }
        const float brightest = std::max({highest_.r, highest_.g, highest_.b});
        const double full = fullValue(table_->typeOf(columns_[0]), brightest);
        // Some tools write an alpha of zero throughout, and mean nothing by it.
        const double alphaScale =
            highest_.a > 0 ? full / fullValue(table_->typeOf(columns_[3]), highest_.a) : 0;
        std::vector<Rgba> colors(stored_.size());
        parallelRuns(colors.size(), 1 << 16, [&](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i) {
                colors[i] = toRgba(
                    {glm::dvec3(stored_[i]), alphaScale > 0 ? stored_[i].a * alphaScale : full},
                    full);
            }
        });
        return colors;
    }

private:
    /// Wide types often hold the values of bytes.
    static double fullValue(PlyType type, float highest) {
        if (highest < 2 && (type == PlyType::Float || type == PlyType::Double)) {
            return 1;
        }
        return highest > 256 ? 65535 : 255;
    }

    const PlyTable* table_;
    std::array<PlyTable::Column, 4> columns_;
    std::vector<glm::vec4> stored_;
    glm::vec4 highest_{0};
};

} // namespace lamina::io
