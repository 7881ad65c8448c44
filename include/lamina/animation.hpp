#pragma once

#include <lamina/slice.hpp>

#include <filesystem>
#include <functional>

// Turntables and sweeps through slices, as GIF, MP4 or numbered pictures.
//
//     lamina::saveAnimation(lamina::turntable(renderer, scene, 60), "turn.gif");
namespace lamina {

/// A loop of pictures of one size, which are drawn when they are needed.
struct Animation {
    int frames = 1;
    /// Is given 0..frames-1, in any order and perhaps more than once.
    std::function<Picture(int frame, const std::stop_token& stop)> draw = {};
    /// From 0.1 to 50. If not set, the loop lasts four seconds, at 5 to 30 frames a second.
    std::optional<double> framesPerSecond = {};
};

/// What a turntable turns about: `scene.up`, else the camera's view-up, else `upDirection()`.
glm::dvec3 turntableAxis(const Scene& scene);

/// One turn of the camera, counter-clockwise from above. Unless the camera's position is set, it
/// stands back far enough to keep the data in frame all the way round.
/// `renderer` must outlive the result. Throws Error.
Animation turntable(Renderer& renderer, Scene scene, int frames);

/// Evenly spaced slices along `slice.normal`, from one end of the first volume to the other.
/// `renderer` must outlive the result. Throws Error.
Animation sweep(Renderer& renderer, Scene scene, Slice slice, int frames);

struct SaveControl {
    /// For compressing. 0 uses all cores.
    int threads = 0;
    std::stop_token stop = {};
    /// Told how much is done, from 0 to 1, on the caller's thread.
    std::function<void(double)> onProgress = {};
};

/// Whether `path` ends in .gif or .mp4, or is a picture's name with `{frame}` in it.
bool canSaveAnimation(const std::filesystem::path& path);

/// The files that `saveAnimation` writes. `{frame}` counts from 0, with at least four digits.
std::vector<std::filesystem::path> animationFiles(const std::filesystem::path& path, int frames);

/// Writes each file whole or not at all, and holds two frames at a time. `draw` is called on the
/// caller's thread. MP4 needs the program `ffmpeg` on the PATH, shows transparency as black, and
/// rounds odd sizes up. Folders for numbered pictures are made. Throws Error or Cancelled.
void saveAnimation(const Animation& animation, const std::filesystem::path& path,
                   const SaveControl& control = {});

} // namespace lamina
