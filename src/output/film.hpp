#pragma once

#include <lamina/image.hpp>

#include <filesystem>
#include <functional>
#include <memory>

namespace lamina::output {

/// Takes the frames of an animation in order. Destroying it unfinished discards the unfinished
/// file.
class FilmWriter {
public:
    virtual ~FilmWriter() = default;
    virtual void add(const Picture& frame) = 0;
    virtual void finish() = 0;
};

struct Film {
    std::filesystem::path path;
    int frames = 1;
    double framesPerSecond = 1;
    /// For a writer that must see some frames before it writes the first.
    std::function<Picture(int frame)> preview;
};

std::unique_ptr<FilmWriter> openGif(const Film& film);
std::unique_ptr<FilmWriter> openMp4(const Film& film);

} // namespace lamina::output
