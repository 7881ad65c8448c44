// Prints the fewest seconds in which a scan was loaded and all its voxels were visited, which
// brings a mapped file into memory too: lamina-read-time PATH

#include <lamina/io.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>

namespace {

double secondsToRead(const std::filesystem::path& path) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<lamina::Object> objects = lamina::loadObjects(path);
    // A mesh has already been visited, for its bounds.
    if (const auto* medium = std::get_if<lamina::Medium>(&objects.at(0).content)) {
        medium->volume.range();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main(int argc, char** argv) {
    try {
        // As often as readers.py runs a peer.
        constexpr int mostRuns = 40;
        constexpr double enoughSeconds = 1;
        const std::vector<std::string> arguments(argv, argv + argc);
        double best = secondsToRead(arguments.at(1));
        double spent = best;
        for (int run = 1; run < mostRuns && spent < enoughSeconds; ++run) {
            const double seconds = secondsToRead(arguments.at(1));
            best = std::min(best, seconds);
            spent += seconds;
        }
        std::cout << best << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
