#pragma once

#include <lamina/lamina.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace lamina::cli {

/// What the command line says to all commands that open files.
struct Request {
    std::vector<std::filesystem::path> files;
    OptionValues options;
    RendererOptions engine;
    /// Empty if none was asked for.
    std::filesystem::path output;
    /// Of a turntable or a sweep; 0 for a still.
    int frames = 0;
    std::optional<double> framesPerSecond;
    bool json = false;
};

struct InfoRequest {
    std::optional<glm::dvec3> at;
    bool presets = false;
    bool backends = false;
    bool schema = false;
};

void runRender(const Request& request, const std::filesystem::path& sceneFile);
void runSlice(const Request& request, const std::string& plane, Slice slice);
void runInfo(const Request& request, const InfoRequest& info);
void runBench(const Request& request, int frames);
void runDemo(const Request& request);
void runView(const Request& request);

} // namespace lamina::cli
