#include "output/draft.hpp"
#include "output/film.hpp"
#include "output/palette.hpp"

#include <lamina/error.hpp>

#include <cgif.h>

#include <cmath>
#include <optional>

namespace lamina::output {
namespace {

/// One palette for the whole loop keeps colours from flickering.
Palette sharedPalette(const Film& film) {
    const int previews = std::min(film.frames, 4);
    std::vector<Rgba> samples;
    for (int i = 0; i < previews; ++i) {
        sampleColors(film.preview(static_cast<int>((i + 0.5) * film.frames / previews)), samples);
    }
    return Palette(std::move(samples));
}

class GifWriter : public FilmWriter {
public:
    explicit GifWriter(const Film& film)
        : draft_(film.path), palette_(sharedPalette(film)),
          delay_(static_cast<std::uint16_t>(std::lround(100 / film.framesPerSecond))) {}

    void add(const Picture& picture) override {
        if (!gif_) {
            start(picture.size);
        }
        CGIF_FrameConfig frame{};
        Palette::Indexed indexed = palette_.apply(picture);
        std::vector<glm::u8vec3> ownColors = improveIfPoor(picture, indexed);
        if (!ownColors.empty()) {
            frame.attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE;
            frame.pLocalPalette = &ownColors[0].r;
            frame.numLocalPaletteEntries = static_cast<std::uint16_t>(ownColors.size());
        }
        if (indexed.hasHoles) {
            frame.attrFlags |= CGIF_FRAME_ATTR_HAS_ALPHA;
        }
        frame.pImageData = indexed.pixels.data();
        frame.genFlags = CGIF_FRAME_GEN_USE_DIFF_WINDOW;
        frame.delay = delay_;
        check(cgif_addframe(gif_.get(), &frame) == CGIF_OK);
    }

    void finish() override {
        check(cgif_close(gif_.release()) == CGIF_OK);
        draft_.publish();
    }

private:
    void start(glm::ivec2 size) {
        if (std::max(size.x, size.y) > UINT16_MAX) {
            throw Error(draft_.path(), "GIF holds at most 65535 pixels a side");
        }
        std::vector<glm::u8vec3> colors = palette_.colors();
        CGIF_Config config{};
        config.pGlobalPalette = &colors[0].r;
        config.numGlobalPaletteEntries = static_cast<std::uint16_t>(colors.size());
        config.attrFlags = CGIF_ATTR_IS_ANIMATED;
        config.width = static_cast<std::uint16_t>(size.x);
        config.height = static_cast<std::uint16_t>(size.y);
        config.pContext = this;
        config.pWriteFn = [](void* context, const std::uint8_t* bytes, std::size_t count) {
            auto& self = *static_cast<GifWriter*>(context);
            try {
                self.draft_.append(std::as_bytes(std::span(bytes, count)));
                return 0;
            } catch (...) {
                self.writeFailure_ = std::current_exception();
                return -1;
            }
        };
        gif_.reset(cgif_newgif(&config));
        check(gif_ != nullptr);
    }

    /// A frame may show colours that no preview did. Returns its own palette if that is far better.
    static std::vector<glm::u8vec3> improveIfPoor(const Picture& picture,
                                                  Palette::Indexed& indexed) {
        constexpr double errorAt38Decibels = 10.3;
        if (indexed.meanSquaredError < errorAt38Decibels) {
            return {};
        }
        std::vector<Rgba> samples;
        sampleColors(picture, samples);
        Palette own(std::move(samples));
        Palette::Indexed better = own.apply(picture);
        if (2 * better.meanSquaredError > indexed.meanSquaredError) {
            return {};
        }
        indexed = std::move(better);
        return own.colors();
    }

    void check(bool succeeded) const {
        if (writeFailure_) {
            std::rethrow_exception(writeFailure_);
        }
        if (!succeeded) {
            throw Error(draft_.path(), "cannot compress the frames");
        }
    }

    Draft draft_;
    Palette palette_;
    std::uint16_t delay_;
    std::exception_ptr writeFailure_;
    /// Last, because closing it still writes.
    std::unique_ptr<CGIF, int (*)(CGIF*)> gif_{nullptr, cgif_close};
};

} // namespace

std::unique_ptr<FilmWriter> openGif(const Film& film) {
    return std::make_unique<GifWriter>(film);
}

} // namespace lamina::output
