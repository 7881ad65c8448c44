#include "prepare/charts.hpp"

#include "base/memory.hpp"
#include "scene/mip.hpp"

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

/// The mean of the texels with the highest trust among those that it is given.
class TrustedMean {
public:
    void add(Rgba texel, int trust) {
        if (trust > best) {
            *this = {};
            best = trust;
        }
        if (trust == best) {
            sum_ += glm::ivec4(texel);
            ++count_;
        }
    }
    Rgba mean() const { return Rgba((sum_ + count_ / 2) / std::max(count_, 1)); }

    int best = 0;

private:
    glm::ivec4 sum_{0};
    int count_ = 0;
};

/// The first place from `from` on that holds 1, or the size.
int nextMark(std::span<const std::uint8_t> marks, int from) {
    const void* found = std::memchr(marks.data() + from, 1, marks.size() - from);
    return static_cast<int>(found != nullptr
                                ? static_cast<const std::uint8_t*>(found) - marks.data()
                                : std::ssize(marks));
}

Buffer<Rgba> copyOf(const Picture& picture) {
    Buffer<Rgba> copy(picture.pixels.size());
    std::ranges::copy(picture.pixels, copy.begin());
    return copy;
}

} // namespace

ChartMask::ChartMask(glm::ivec2 size)
    : size_(size), trust_(static_cast<std::size_t>(size.x) * size.y, Filler) {}

std::size_t ChartMask::indexOf(int x, int y) const {
    return (static_cast<std::size_t>(std::clamp(y, 0, size_.y - 1)) * size_.x) +
           std::clamp(x, 0, size_.x - 1);
}

bool ChartMask::addTriangle(std::array<glm::vec2, 3> uvs) {
    const glm::vec2 tile = glm::floor((uvs[0] + uvs[1] + uvs[2]) / 3.0F);
    for (glm::vec2& corner : uvs) {
        corner -= tile;
        if (!(std::abs(corner.x - 0.5F) < 0.501F && std::abs(corner.y - 0.5F) < 0.501F)) {
            return false;
        }
        corner = glm::vec2(corner.x, 1 - corner.y) * glm::vec2(size_);
        Trust& own = trust_[indexOf(static_cast<int>(corner.x), static_cast<int>(corner.y))];
        own = std::max(own, Rim);
    }
    std::ranges::sort(uvs, {}, [](glm::vec2 corner) { return corner.y; });
    const auto firstCenterFrom = [](float place, int size) {
        return std::min((static_cast<int>(2 * place) + 1) / 2, size);
    };
    const auto crossing = [](glm::vec2 a, glm::vec2 b, float y) {
        return a.x + ((b.x - a.x) * std::clamp((y - a.y) / std::max(b.y - a.y, 1e-9F), 0.0F, 1.0F));
    };
    for (int row = std::max(firstCenterFrom(uvs[0].y, size_.y), 0);
         row < firstCenterFrom(uvs[2].y, size_.y); ++row) {
        const float y = static_cast<float>(row) + 0.5F;
        const float side = y < uvs[1].y ? crossing(uvs[0], uvs[1], y) : crossing(uvs[1], uvs[2], y);
        const float across = crossing(uvs[0], uvs[2], y);
        const auto start = trust_.begin() + static_cast<std::ptrdiff_t>(indexOf(0, row));
        std::fill(start + std::max(firstCenterFrom(std::min(side, across), size_.x), 0),
                  start + std::max(firstCenterFrom(std::max(side, across), size_.x), 0), Inner);
    }
    return true;
}

void ChartMask::findRims() {
    const std::vector<Trust> covered = trust_;
    const auto width = static_cast<std::size_t>(size_.x);
    std::vector<Trust> least(width + 2, Inner);
    for (int y = 0; y < size_.y; ++y) {
        const Trust* above = &covered[indexOf(0, y - 1)];
        const Trust* below = &covered[indexOf(0, y + 1)];
        Trust* row = &trust_[indexOf(0, y)];
        Trust* column = &least[1];
        for (std::size_t x = 0; x < width; ++x) {
            column[x] = std::min(std::min(above[x], below[x]), row[x]);
        }
        for (std::size_t x = 0; x < width; ++x) {
            row[x] = std::min(
                row[x], std::max(Rim, std::min(std::min(column[x - 1], column[x + 1]), column[x])));
        }
    }
}

std::optional<ChartMask> ChartMask::of(std::span<const ChartFaces> faces, glm::ivec2 size) {
    ChartMask mask(size);
    for (const ChartFaces& some : faces) {
        const Attribute<glm::vec2>& uvs = some.mesh->uvSets[some.uvSet];
        const auto at = [&](std::uint32_t index) {
            return glm::vec2(some.uvTransform * glm::vec3(uvs.values[index], 1));
        };
        const std::size_t first = some.clusters.front().first;
        for (const glm::uvec3& t : some.mesh->cornersOf(uvs).subspan(
                 first, some.clusters.back().first + some.clusters.back().count - first)) {
            if (!mask.addTriangle({at(t.x), at(t.y), at(t.z)})) {
                return std::nullopt;
            }
        }
    }
    if (std::ranges::find(mask.trust_, Filler) == mask.trust_.end()) {
        return std::nullopt;
    }
    mask.findRims();
    return mask;
}

Picture ChartMask::mend(const Picture& level) const {
    const Buffer<Rgba> pixels = copyOf(level);
    std::vector<Trust> mended = trust_;
    std::vector<Trust> best(static_cast<std::size_t>(size_.x) + 2, Filler);
    std::vector<std::uint8_t> marks(static_cast<std::size_t>(size_.x));
    // The first round reaches the rims, and the second the filler that filtering reads beside them.
    for (int round = 0; round < 2; ++round) {
        const std::vector<Trust> known = mended;
        for (int y = 0; y < size_.y; ++y) {
            const Trust* above = &known[indexOf(0, y - 1)];
            const Trust* row = &known[indexOf(0, y)];
            const Trust* below = &known[indexOf(0, y + 1)];
            Trust* column = &best[1];
            for (int x = 0, width = size_.x; x < width; ++x) {
                column[x] = std::max(std::max(above[x], below[x]), row[x]);
            }
            const Trust mostMended = round == 0 ? Rim : Filler;
            std::uint8_t* __restrict due = marks.data();
            for (int x = 0, width = size_.x; x < width; ++x) {
                const Trust around = std::max(std::max(column[x - 1], column[x + 1]), column[x]);
                due[x] = static_cast<std::uint8_t>(static_cast<int>(around > row[x]) &
                                                   static_cast<int>(row[x] <= mostMended));
            }
            for (int x = nextMark(marks, 0); x < size_.x; x = nextMark(marks, x + 1)) {
                TrustedMean mean;
                for (int i = 0; i < 9; ++i) {
                    const std::size_t beside = indexOf(x - 1 + (i % 3), y - 1 + (i / 3));
                    mean.add(pixels[beside], known[beside]);
                }
                pixels[indexOf(x, y)] = mean.mean();
                mended[indexOf(x, y)] = static_cast<Trust>(mean.best);
            }
        }
    }
    return {size_, pixels.share()};
}

Picture ChartMask::halve(const Picture& level) {
    ChartMask next(mipSize(size_, 1));
    const Buffer<Rgba> pixels = copyOf(lamina::halve(level));
    for (int y = 0; y < next.size_.y; ++y) {
        for (int x = 0; x < next.size_.x; ++x) {
            // With an odd size, the texels of the second half lie one further on.
            const glm::ivec2 at =
                2 * glm::ivec2(x, y) +
                (size_ & 1) * glm::ivec2(2 * x >= next.size_.x, 2 * y >= next.size_.y);
            const std::array under{indexOf(at.x, at.y), indexOf(at.x + 1, at.y),
                                   indexOf(at.x, at.y + 1), indexOf(at.x + 1, at.y + 1)};
            Trust& trust = next.trust_[next.indexOf(x, y)] = trust_[under[0]];
            if (std::ranges::any_of(under, [&](std::size_t i) { return trust_[i] != trust; })) {
                TrustedMean mean;
                for (const std::size_t i : under) {
                    mean.add(level.pixels[i], trust_[i]);
                }
                pixels[next.indexOf(x, y)] = mean.mean();
                trust = static_cast<Trust>(mean.best);
            }
        }
    }
    *this = std::move(next);
    return {size_, pixels.share()};
}

bool hasFlatTone(const Picture& picture) {
    std::vector<std::uint32_t> sample;
    for (std::size_t i = 0; i < picture.pixels.size(); i += (picture.pixels.size() / 2003) | 1) {
        // The low bits hold the ripples that JPEG leaves in flat areas.
        sample.push_back(loadUnaligned<std::uint32_t>(&picture.pixels[i]) & 0xF8F8F8F8U);
    }
    std::ranges::sort(sample);
    const std::size_t enough = sample.size() / 100;
    return !std::ranges::equal(std::span(sample).first(sample.size() - enough),
                               std::span(sample).subspan(enough), std::not_equal_to());
}

} // namespace lamina::prepare
