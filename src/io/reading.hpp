#pragma once

#include "base/parallel.hpp"
#include "io/file.hpp"
#include "io/file_error.hpp"
#include "io/side_files.hpp"

#include <lamina/io.hpp>

#include <map>
#include <set>

namespace lamina::io {

/// A file whose contents are at hand.
struct File {
    std::filesystem::path path;
    Bytes bytes;

    std::string_view text() const { return asText(bytes); }
};

/// All that a reader may ask of the world while one input loads. One thread at a time uses it.
class Reading {
public:
    Reading(const ReadOptions& options, const LoadControl& control)
        : options_(&options), control_(&control) {}

    const ReadOptions& options() const { return *options_; }

    File open(const std::filesystem::path& path) const;
    std::optional<std::filesystem::path> find(std::string_view reference,
                                              const std::filesystem::path& referrer) {
        return sideFiles_.find(reference, referrer);
    }
    /// Says what is missing and where it was sought.
    static std::string notFound(std::string_view reference, const std::filesystem::path& referrer);

    /// The same file always gives the same Image. Only its header is read here.
    Image image(const std::filesystem::path& path);
    /// Warns if the image is missing.
    std::optional<Image> findImage(std::string_view reference,
                                   const std::filesystem::path& referrer);
    /// Starts to decode images that will probably be used. Their errors wait for `checkImages`.
    void prefetch(const std::vector<Image>& images);
    /// Decodes the images at the scale that the first picture is likely to need.
    void checkImages(const std::vector<Image>& images);

    /// Each distinct message is passed on once.
    void warn(const std::filesystem::path& file, std::string_view message);
    /// Throws Cancelled if loading should stop.
    void progress(double share) const;

private:
    int likelyLevel(const std::vector<Image>& images) const;

    const ReadOptions* options_;
    const LoadControl* control_;
    SideFiles sideFiles_;
    std::map<std::filesystem::path, Image> images_;
    std::set<std::string> warnings_;
    BackgroundTasks decoding_;
};

} // namespace lamina::io
