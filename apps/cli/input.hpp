#pragma once

#include "commands.hpp"

namespace lamina::cli {

struct Input {
    Scene scene;
    std::vector<std::string> warnings;
    /// All that were read, side files too.
    std::vector<std::filesystem::path> files;
};

bool hasOption(const Request& request, std::string_view name);

/// Throws if one of `outputs` is one of `inputs`, by any name.
void protectInputs(std::span<const std::filesystem::path> inputs,
                   std::span<const std::filesystem::path> outputs);

/// Opens the request's files. Throws if one of `outputs` is among the files that were read.
Input openInput(const Request& request, const std::vector<std::filesystem::path>& outputs,
                LoadControl control = {});

/// Warnings wait until the work is done, so that a failure is one line.
void printWarnings(std::span<const std::string> warnings);

/// One printable line.
std::string causeOf(const std::exception& failure);

} // namespace lamina::cli
