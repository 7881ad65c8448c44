#include "batch/reports.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <format>

namespace lamina::cli {
namespace {

constexpr std::array statusNames{"drawn", "skipped", "failed"};

constexpr std::string_view pageStart = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Contact sheet</title>
<style>
body { margin: 24px; background: #16181c; color: #dfe2e7; font: 14px/1.4 system-ui, sans-serif }
h1 { font-size: 18px; font-weight: 500 }
main { display: grid; gap: 20px; grid-template-columns: repeat(auto-fill, minmax(220px, 1fr)) }
figure { margin: 0; overflow-wrap: anywhere }
img, video, .error { display: block; box-sizing: border-box; width: 100%; aspect-ratio: 1; object-fit: contain; border-radius: 6px; background: #212429 }
.error { margin: 0; padding: 16px; overflow: auto; color: #ff9c94 }
figcaption { margin-top: 6px }
small { display: block; color: #e3b865 }
</style>
)";

std::string asHtml(std::string_view text) {
    std::string html;
    for (const char c : printable(text)) {
        const bool special = std::string_view("&<>\"'").contains(c);
        html += special ? std::format("&#{};", int{c}) : std::string(1, c);
    }
    return html;
}

/// Colons are escaped too, so that no name reads as a scheme.
std::string asUrl(const std::filesystem::path& path) {
    std::string url;
    for (const unsigned char c : path.native()) {
        const bool plain =
            std::isalnum(c) != 0 || std::string_view("/._-~").contains(static_cast<char>(c));
        url += plain ? std::string(1, static_cast<char>(c)) : std::format("%{:02X}", c);
    }
    return url;
}

/// The page may be passed on, so it does not say where the collection lies.
std::string withoutRoot(std::string message, const Job& job) {
    const std::string root = printable(job.scan.root.string());
    for (std::size_t at = 0; job.scan.root.has_parent_path() && job.scan.root.has_filename() &&
                             (at = message.find(root, at)) != std::string::npos;
         ++at) {
        message.replace(at, root.size(), ".");
    }
    return message;
}

std::string figureOf(const Job& job, int frames, const std::filesystem::path& pageFolder) {
    const std::filesystem::path picture =
        frames > 0 ? animationFiles(job.output, frames)[0] : job.output;
    std::string html = "<figure>";
    if (job.status == Job::Status::Failed) {
        html += std::format(R"(<p class="error">{}</p>)", asHtml(withoutRoot(job.error, job)));
    } else if (const std::string url = asUrl(relative(absolute(picture), pageFolder));
               url.ends_with(".mp4")) {
        html += std::format(R"(<video src="{}" controls loop preload="metadata"></video>)", url);
    } else {
        html += std::format(R"(<a href="{0}"><img src="{0}" alt="{1}" loading="lazy"></a>)", url,
                            asHtml(job.name));
    }
    html += "<figcaption>" + asHtml(job.name);
    for (const std::string& warning : job.warnings) {
        html += "<small>" + asHtml(withoutRoot(warning, job)) + "</small>";
    }
    return html + "</figcaption></figure>\n";
}

} // namespace

std::string summaryOf(std::span<const Job> jobs) {
    const auto count = [&](Job::Status status) {
        return std::ranges::count(jobs, status, &Job::status);
    };
    return std::format("{} drawn, {} skipped, {} failed", count(Job::Status::Drawn),
                       count(Job::Status::Skipped), count(Job::Status::Failed));
}

std::string jsonLinesOf(std::span<const Job> jobs) {
    std::string lines;
    for (const Job& job : jobs) {
        nlohmann::ordered_json line{
            {"input", job.scan.path.string()},
            {"output", job.output.string()},
            {"status", statusNames.at(static_cast<std::size_t>(job.status))},
            {"seconds", std::round(job.seconds * 1e3) / 1e3},
            {"warnings", job.warnings}};
        if (job.status == Job::Status::Failed) {
            line["error"] = job.error;
        }
        // Only ASCII, so that the paths are exact and yet safe on a terminal.
        lines += line.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace) + '\n';
    }
    return lines;
}

std::string contactSheetOf(std::span<const Job> jobs, int frames,
                           const std::filesystem::path& page) {
    std::string html = std::format("{}<h1>{}</h1>\n<main>\n", pageStart, summaryOf(jobs));
    for (const Job& job : jobs) {
        html += figureOf(job, frames, absolute(page).parent_path());
    }
    return html + "</main>\n</html>\n";
}

} // namespace lamina::cli
