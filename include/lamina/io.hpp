#pragma once

#include <lamina/scene.hpp>

#include <filesystem>
#include <functional>
#include <span>
#include <stop_token>
#include <string>

namespace lamina {

/// How loading runs and reports. Callbacks may come from any thread, one at a time.
struct LoadControl {
    /// 0 uses all cores.
    int threads = 0;
    std::stop_token stop = {};
    /// Told of each thing that was worked around, as one printable line.
    std::function<void(const std::string&)> onWarning = {};
    /// Told how much of the current file is read, from 0 to 1.
    std::function<void(double)> onProgress = {};
    /// Told of each file that is opened, side files too.
    std::function<void(const std::filesystem::path&)> onFile = {};
    /// The pixels of the first picture, counted twice if it is anti-aliased. Textures are checked
    /// by decoding them at the scale that suits it; a poor guess only costs time.
    double expectedPixels = 2.0 * 1024 * 1024;
    /// For a first picture whose scale cannot be guessed. Textures without alpha are then left for
    /// it to decode, and it is `Renderer::render` that throws if one is damaged.
    bool deferTextures = false;
    /// If not empty, a folder is taken to hold just these files. See `FoundScan::files`.
    std::vector<std::filesystem::path> folderFiles = {};
};

/// The objects in a file, or in a folder that holds a series. Throws Error.
std::vector<Object> loadObjects(const std::filesystem::path& path, const ReadOptions& options = {},
                                const LoadControl& control = {});

/// The usual endings of the files that `loadObjects` reads, in lower case, such as ".obj".
/// Those of single images are left out: beside a model, such a file is a texture.
std::vector<std::string> objectExtensions();

/// Throws Error.
Image loadImage(const std::filesystem::path& path, const LoadControl& control = {});

/// Reads a 3D Slicer `.vp` or `.vp.json` file, or a ParaView colour map. Throws Error.
TransferFunction loadTransferFunction(const std::filesystem::path& path,
                                      const LoadControl& control = {});

/// Whether `savePicture` knows the extension of `path`.
bool canSavePicture(const std::filesystem::path& path);

/// Writes PNG, JPEG or WebP, by the extension, whole or not at all. JPEG has no transparency, so
/// it shows the picture over black. 0 threads are all cores. Throws Error.
void savePicture(const Picture& picture, const std::filesystem::path& path, int threads = 0);

/// The bytes that `savePicture` would write to a file with this extension, such as ".png".
std::vector<std::byte> encodePicture(const Picture& picture, std::string_view extension,
                                     int threads = 0);

/// Writes the pieces one after another, whole or not at all. Throws Error.
void saveFile(std::span<const std::span<const std::byte>> pieces,
              const std::filesystem::path& path);

} // namespace lamina
