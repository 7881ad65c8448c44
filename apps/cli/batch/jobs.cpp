#include "batch/jobs.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <map>

namespace lamina::cli {
namespace {

namespace fs = std::filesystem;

/// Absolute, without a final slash.
fs::path fullPath(const fs::path& path) {
    return (absolute(path) / "").lexically_normal().parent_path();
}

/// Some file systems take names that differ only in case for the same.
std::string folded(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    return name;
}

/// The pictures of this and of earlier batches look just like an image series.
bool isBatchOutput(const FoundScan& scan, const fs::path& pictures) {
    if (!scan.images) {
        return false;
    }
    std::error_code ignored;
    for (fs::path folder = scan.path; folder.native().size() > scan.root.native().size();
         folder = folder.parent_path()) {
        if (equivalent(folder, pictures, ignored) || exists(folder / recordsFolder, ignored)) {
            return true;
        }
    }
    return false;
}

fs::path commonFolder(const std::vector<Job>& jobs) {
    fs::path common = fullPath(jobs[0].scan.path).parent_path();
    for (const Job& job : jobs) {
        while (*fullPath(job.scan.path).parent_path().lexically_relative(common).begin() == "..") {
            common = common.parent_path();
        }
    }
    return common;
}

/// From the shortest to the most telling: without and with the extension, first from the folder
/// that was given and then from the one that holds all of the batch.
using Names = std::array<std::string, 4>;

Names namesFor(const FoundScan& scan, const fs::path& common) {
    const fs::path path = fullPath(scan.path);
    const fs::path root = fullPath(scan.root);
    const auto shortened = [&](fs::path name) {
        if (name.extension() == ".gz" || name.stem().extension() == ".lamina") {
            name.replace_extension();
        }
        return scan.files.empty() ? name.replace_extension() : name;
    };
    const fs::path near = path == root ? path.filename() : path.lexically_relative(root);
    const fs::path far = path.lexically_relative(common);
    Names names{shortened(near), near, shortened(far), far};
    for (std::string& name : names) {
        name += scan.label.empty() ? "" : "/" + scan.label;
    }
    return names;
}

void giveNames(std::vector<Job>& jobs) {
    const fs::path common = commonFolder(jobs);
    std::vector<Names> names;
    std::ranges::transform(jobs, std::back_inserter(names),
                           [&](const Job& job) { return namesFor(job.scan, common); });

    std::map<std::string, int> uses;
    for (std::size_t choice = 0; choice < Names().size(); ++choice) {
        std::map<std::string, int> wishes = uses;
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            wishes[folded(names[i][choice])] += jobs[i].name.empty() ? 1 : 0;
        }
        for (std::size_t i = 0; i < jobs.size(); ++i) {
            if (jobs[i].name.empty() && wishes[folded(names[i][choice])] == 1) {
                jobs[i].name = names[i][choice];
                uses[folded(jobs[i].name)] = 1;
            }
        }
    }
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        for (int number = 1; jobs[i].name.empty(); ++number) {
            const std::string name = std::format("{}~{}", names[i][0], number);
            jobs[i].name = uses.emplace(folded(name), 1).second ? name : "";
        }
    }
}

fs::path outputFor(std::string pattern, const std::string& name) {
    for (std::size_t at = 0; (at = pattern.find(nameField, at)) != std::string::npos;
         at += name.size()) {
        pattern.replace(at, nameField.size(), name);
    }
    return pattern;
}

} // namespace

fs::path picturesFolder(const fs::path& pattern) {
    const fs::path start = pattern.native().substr(
        0, std::min(pattern.native().find(nameField), pattern.native().find("{frame}")));
    return start.has_parent_path() ? start.parent_path() : ".";
}

bool liesIn(const fs::path& path, const fs::path& folder) {
    const fs::path way = relative(absolute(path), absolute(folder));
    return !way.empty() && *way.begin() != "..";
}

std::vector<Job> planJobs(const Request& request) {
    const fs::path pictures = picturesFolder(request.output);
    std::vector<Job> jobs;
    for (FoundScan& scan : findScans(request.files)) {
        if (!isBatchOutput(scan, pictures)) {
            jobs.push_back({std::move(scan)});
        }
    }
    if (jobs.empty()) {
        throw Error(request.files[0], request.files.size() == 1
                                          ? "there is no scan in it"
                                          : "there is no scan in it, nor in the other paths");
    }
    giveNames(jobs);
    for (Job& job : jobs) {
        job.output = outputFor(request.output, job.name);
    }
    return jobs;
}

} // namespace lamina::cli
