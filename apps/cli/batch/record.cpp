#include "batch/record.hpp"

#include "output.hpp"

#include <algorithm>
#include <format>
#include <fstream>

namespace lamina::cli {
namespace {

/// Changes when the file does.
std::string stampOf(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::format("{}@{};", file_size(file, ignored),
                       last_write_time(file, ignored).time_since_epoch().count());
}

std::string digest(const std::string& text) {
    return std::format("{:016x}", std::hash<std::string>()(text));
}

} // namespace

// The file is a list of fields that each end in a zero byte, which no path holds: the state, the
// fingerprint, the output's stamp, the inputs, an empty field, and the warnings.
Record::Record(const std::filesystem::path& folder, const Request& request, const Job& job)
    : file_(folder / digest(job.output.lexically_relative(folder.parent_path()))),
      scanFolder_(job.scan.files.empty() ? absolute(job.scan.path).parent_path() : job.scan.path),
      outputs_(outputFiles(request)),
      recipe_(std::format("{};{};{};", LAMINA_VERSION, request.frames,
                          request.framesPerSecond.value_or(0))) {
    for (const auto& [name, value] : request.options) {
        recipe_ += std::format("{}={};", name, value);
    }
    for (const auto& file : job.scan.files.empty() ? request.files : job.scan.files) {
        recipe_ += file.filename().string() + stampOf(file);
    }

    std::ifstream fields(file_, std::ios::binary);
    for (std::string* field : {&state_, &savedFingerprint_, &savedOutputStamp_}) {
        std::getline(fields, *field, '\0');
    }
    for (std::string input; std::getline(fields, input, '\0') && !input.empty();) {
        inputs_.emplace_back(input);
    }
    for (std::string warning; std::getline(fields, warning, '\0');) {
        warnings_.push_back(printable(warning));
    }
}

bool Record::isCurrent() const {
    std::error_code ignored;
    return savedFingerprint_ == fingerprint() &&
           std::ranges::all_of(outputs_,
                               [&](const auto& file) { return is_regular_file(file, ignored); }) &&
           (state_ == "done") == (savedOutputStamp_ == outputStamp());
}

void Record::begin(const Input& input) {
    inputs_.clear();
    for (const std::filesystem::path& file : input.files) {
        if (!is_directory(file)) {
            inputs_.push_back(proximate(file, scanFolder_));
        }
    }
    // A side file that was missing may turn up, which changes its folder.
    if (std::ranges::any_of(input.warnings, [](const std::string& warning) {
            return warning.contains("cannot find");
        })) {
        inputs_.emplace_back(".");
    }
    warnings_ = input.warnings;
    savedFingerprint_ = fingerprint();
    save("begun");
}

void Record::end() {
    save("done");
}

std::string Record::fingerprint() const {
    std::string all = recipe_;
    for (const std::filesystem::path& input : inputs_) {
        all += stampOf(scanFolder_ / input);
    }
    return digest(all);
}

/// Numbered frames are written in order, so the last one stands for all.
std::string Record::outputStamp() const {
    return stampOf(outputs_.back());
}

void Record::save(std::string_view state) {
    state_ = state;
    savedOutputStamp_ = outputStamp();
    std::string text = state_ + '\0' + savedFingerprint_ + '\0' + savedOutputStamp_ + '\0';
    for (const std::filesystem::path& input : inputs_) {
        text += input.string() + '\0';
    }
    text += '\0';
    for (const std::string& warning : warnings_) {
        text += warning + '\0';
    }
    writeText(text, file_);
}

} // namespace lamina::cli
