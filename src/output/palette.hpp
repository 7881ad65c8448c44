#pragma once

#include <lamina/image.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace lamina::output {

/// Appends an even scatter of the picture's solid pixels.
void sampleColors(const Picture& picture, std::vector<Rgba>& samples);

/// Entry 0, which is clear, and up to 255 colours that stand for the samples with little error.
class Palette {
public:
    struct Indexed {
        std::vector<std::uint8_t> pixels;
        /// For one channel of one solid pixel.
        double meanSquaredError = 0;
        bool hasHoles = false;
    };

    explicit Palette(std::vector<Rgba> samples);

    std::vector<glm::u8vec3> colors() const { return colors_; }

    /// Each pixel's nearest entry. It is not dithered: that would shimmer from frame to frame.
    Indexed apply(const Picture& picture);

private:
    void setColors(const std::vector<glm::dvec4>& weightedSums);
    std::uint8_t nearest(glm::ivec3 color) const;

    std::vector<glm::u8vec3> colors_;
    /// The same by channel, so that the search is vectorised.
    std::array<std::array<int, 256>, 3> channels_{};
    /// The nearest entry of each 24-bit colour, or 0 until it is first met.
    std::vector<std::uint8_t> known_;
};

} // namespace lamina::output
