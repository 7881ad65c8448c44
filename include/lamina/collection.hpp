#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Finds the scans in a collection of files, without loading them.
namespace lamina {

struct FoundScan {
    /// What to open: a file, or the folder of a series.
    std::filesystem::path path;
    /// The files of a series. Pass them as `LoadControl::folderFiles`.
    std::vector<std::filesystem::path> files = {};
    /// Tells apart the series of one folder; else empty.
    std::string label = {};
    /// Whether it is made of ordinary images, as a folder of finished pictures would be too.
    bool images = false;
    /// The given folder in which it was found, or the folder of the given file.
    std::filesystem::path root = {};
};

/// The models, volumes, scene files, zip files and DICOM and image series among `paths` and below
/// them, each once and always in the same order. Side files are left out, and in folders so are
/// hidden files, lone images and unknown files. What cannot be read is kept, so that loading it
/// says why.
std::vector<FoundScan> findScans(const std::vector<std::filesystem::path>& paths);

} // namespace lamina
