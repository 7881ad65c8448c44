#include <lamina/animation.hpp>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "output/film.hpp"

#include <lamina/error.hpp>
#include <lamina/io.hpp>

#include <format>
#include <future>

namespace lamina {
namespace output {
namespace {

constexpr std::string_view frameField = "{frame}";

bool isNumbered(const std::filesystem::path& path) {
    return canSavePicture(path) && path.native().contains(frameField);
}

std::filesystem::path numbered(std::string pattern, int frame, int frames) {
    const std::size_t digits = std::max<std::size_t>(4, std::to_string(frames - 1).size());
    for (std::size_t at = 0; (at = pattern.find(frameField, at)) != std::string::npos;) {
        pattern.replace(at, frameField.size(), std::format("{:0{}}", frame, digits));
    }
    return pattern;
}

class NumberedStills : public FilmWriter {
public:
    explicit NumberedStills(const Film& film) : pattern_(film.path), frames_(film.frames) {}

    void add(const Picture& frame) override {
        const std::filesystem::path path = numbered(pattern_, next_++, frames_);
        std::error_code reportedBySaving;
        create_directories(path.parent_path(), reportedBySaving);
        savePicture(frame, path);
    }
    void finish() override {}

private:
    std::string pattern_;
    int frames_;
    int next_ = 0;
};

std::unique_ptr<FilmWriter> openStills(const Film& film) {
    return std::make_unique<NumberedStills>(film);
}

using FilmOpener = std::unique_ptr<FilmWriter> (*)(const Film&);

FilmOpener openerFor(const std::filesystem::path& path) {
    const std::string extension = lowercase(path.extension().native());
    if (extension == ".gif") {
        return openGif;
    }
    if (extension == ".mp4") {
        return openMp4;
    }
    return isNumbered(path) ? openStills : nullptr;
}

} // namespace
} // namespace output

bool canSaveAnimation(const std::filesystem::path& path) {
    return output::openerFor(path) != nullptr;
}

std::vector<std::filesystem::path> animationFiles(const std::filesystem::path& path, int frames) {
    if (!output::isNumbered(path)) {
        return {path};
    }
    std::vector<std::filesystem::path> files(static_cast<std::size_t>(std::max(frames, 0)));
    for (int frame = 0; frame < frames; ++frame) {
        files[frame] = output::numbered(path, frame, frames);
    }
    return files;
}

void saveAnimation(const Animation& animation, const std::filesystem::path& path,
                   const SaveControl& control) {
    const double rate =
        animation.framesPerSecond.value_or(std::clamp(animation.frames / 4.0, 5.0, 30.0));
    if (animation.frames < 1 || !(rate >= 0.1 && rate <= 50)) {
        throw std::invalid_argument("an animation needs a frame, and a rate from 0.1 to 50");
    }
    if (!canSaveAnimation(path)) {
        throw Error(path, "an animation's name must end in .gif or .mp4, or be a picture's name "
                          "with {frame} in it");
    }
    std::optional<glm::ivec2> size;
    const auto draw = [&](int frame) {
        checkStop(control.stop);
        Picture picture = animation.draw(frame, control.stop);
        if (std::exchange(size, picture.size).value_or(picture.size) != picture.size) {
            throw std::invalid_argument("the frames of an animation differ in size");
        }
        return picture;
    };
    const auto writer = output::openerFor(path)({path, animation.frames, rate, draw});

    // Compressing is mostly serial, so it runs while the next frame is drawn.
    const auto launch = control.threads == 1 ? std::launch::deferred : std::launch::async;
    std::future<void> writing;
    for (int frame = 0; frame < animation.frames; ++frame) {
        Picture picture = draw(frame);
        if (writing.valid()) {
            writing.get();
        }
        writing = std::async(launch, [&, picture = std::move(picture)] {
            withThreads(control.threads, [&] { writer->add(picture); });
        });
        if (control.onProgress) {
            control.onProgress((frame + 1.0) / animation.frames);
        }
    }
    writing.get();
    checkStop(control.stop);
    writer->finish();
}

} // namespace lamina
