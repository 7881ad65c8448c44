#pragma once

#include "base/parallel.hpp"
#include "io/file.hpp"
#include "io/file_error.hpp"
#include "io/side_files.hpp"

#include <lamina/io.hpp>

#include <map>
#include <mutex>
#include <set>

namespace lamina::io {

/// All that a reader may ask of the world while one input loads. The const functions are
/// thread-safe.
class Reading {
public:
    Reading(ReadOptions options, const LoadControl& control)
        : options_(std::move(options)), control_(&control) {}

    const ReadOptions& options() const { return options_; }
    const LoadControl& control() const { return *control_; }
    Storage& storage() { return storage_; }
    const Storage& storage() const { return storage_; }

    File open(const std::filesystem::path& path) const;
    std::optional<std::filesystem::path> find(std::string_view reference,
                                              const std::filesystem::path& referrer) {
        return sideFiles_.find(reference, referrer);
    }
    /// Opens a file of bare numbers, which nothing marks as such. So that a header cannot show just
    /// any file as a picture, one outside its folder must be compressed or have the `promised`
    /// size.
    File openData(std::string_view reference, const std::filesystem::path& referrer,
                  double promised);
    /// Says what is missing and where it was sought.
    static std::string notFound(std::string_view reference, const std::filesystem::path& referrer);

    /// The same file always gives the same Image. Only its header is read here.
    Image image(const std::filesystem::path& path);
    /// Warns if the image is missing.
    std::optional<Image> findImage(std::string_view reference,
                                   const std::filesystem::path& referrer);
    /// Starts to decode images that will probably be used. Their errors wait for `checkImages`.
    void prefetch(std::span<const std::string> references, const std::filesystem::path& referrer);
    /// Decodes the images at the scale that the first picture is likely to need.
    void checkImages(const std::vector<Image>& images);

    /// The index of the series that the options name, or else 0 with a warning that lists them all.
    /// The first choice uses the option up.
    std::size_t chooseSeries(const std::filesystem::path& file, std::span<const Series> series);
    /// The time point that the options name, or else 0 with a warning if there are more.
    std::size_t chooseTime(const std::filesystem::path& file, std::size_t count);
    /// What those two have chosen among.
    const Choices& choices() const { return choices_; }

    /// Each distinct message is passed on once.
    void warn(const std::filesystem::path& file, std::string_view message);
    /// Throws Cancelled if loading should stop.
    void progress(double share) const;

private:
    int likelyLevel(const std::vector<Image>& images) const;

    ReadOptions options_;
    Choices choices_;
    const LoadControl* control_;
    mutable std::mutex callbacks_;
    Storage storage_;
    SideFiles sideFiles_{storage_};
    std::map<std::filesystem::path, Image> images_;
    std::set<std::string> warnings_;
    BackgroundTasks decoding_;
};

} // namespace lamina::io
