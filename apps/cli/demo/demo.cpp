#include "commands.hpp"
#include "demo/sample_files.hpp"
#include "output.hpp"

#include <future>
#include <print>

namespace lamina::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view note =
    "lamina demo wrote this folder, and writes its files anew each time.\n";

/// The sample's names are common ones, which someone's own files may have too.
void claimFolder(const fs::path& folder) {
    const fs::path marker = folder / "lamina-demo.txt";
    std::error_code error;
    for (const char* name : {"scan.obj", "scan.mtl", "scan_0.jpg", "scan_1.jpg", "scan_2.jpg",
                             "ct.nrrd", "scan.png", "ct.png", "both.png"}) {
        if (exists(folder / name, error) && !exists(marker, error)) {
            throw Error(folder / name,
                        "is in the way, and is not the demo's own; choose another folder with -o");
        }
    }
    writeText(note, marker);
}

} // namespace

void runDemo(const Request& request) {
    const fs::path folder = request.output.empty() ? "lamina-demo" : request.output;
    claimFolder(folder);
    auto scan = std::async(std::launch::async, demo::writeScan, folder);
    demo::writeCt(folder);
    scan.get();

    const auto shown = [&](const char* name) { return printable((folder / name).string()); };
    std::println("A scan with three atlases: {}\nA CT that fits inside it:  {}\nTheir pictures:",
                 shown("scan.obj"), shown("ct.nrrd"));
    Renderer renderer(request.engine);
    const auto draw = [&](const char* name, const std::vector<fs::path>& files,
                          OptionValues options) {
        options.insert(options.end(),
                       {{"camera-azimuth-angle", "28"}, {"camera-elevation-angle", "6"}});
        savePicture(renderer.render(loadScene(files, options, {.threads = request.engine.threads})),
                    folder / name);
        std::println("  {}", shown(name));
    };
    draw("scan.png", {folder / "scan.obj"}, {});
    draw("ct.png", {folder / "ct.nrrd"}, {});
    draw("both.png", {folder / "scan.obj", folder / "ct.nrrd"}, {{"opacity", "0.4"}});
    std::println("Now try your own: lamina render FILE -o picture.png");
}

} // namespace lamina::cli
