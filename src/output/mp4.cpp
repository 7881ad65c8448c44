#include "base/text.hpp"
#include "output/draft.hpp"
#include "output/film.hpp"
#include "output/stills.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <array>
#include <csignal>
#include <format>
#include <system_error>

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace lamina::output {
namespace {

/// Raw frames come on standard input, and standard output is the draft. No text of the user's is in
/// the command. Players want 4:2:0 colour, which needs even sizes, and BT.709.
std::string ffmpegCommand(glm::ivec2 size, double framesPerSecond) {
    return std::format("ffmpeg -loglevel error -f rawvideo -pixel_format rgb0 -video_size {}x{} "
                       "-framerate {} -i pipe:0 -vf format=gbrp,pad=ceil(iw/2)*2:ceil(ih/2)*2,"
                       "fillborders=right={}:bottom={}:mode=smear,"
                       "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p "
                       "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 "
                       "-crf 18 -movflags +faststart -f mp4 -y /dev/stdout",
                       size.x, size.y, framesPerSecond, size.x % 2, size.y % 2);
}

class Mp4Writer : public FilmWriter {
public:
    explicit Mp4Writer(const Film& film) : draft_(film.path), rate_(film.framesPerSecond) {}
    Mp4Writer(const Mp4Writer&) = delete;
    Mp4Writer& operator=(const Mp4Writer&) = delete;
    ~Mp4Writer() override {
        if (process_ > 0) {
            kill(process_, SIGKILL);
            endsWell();
        }
    }

    void add(const Picture& frame) override {
        if (process_ == 0) {
            start(ffmpegCommand(frame.size, rate_));
        }
        for (Array<std::byte> rest = overBlack(frame).pixels.bytes(); !rest.empty();) {
            const ssize_t sent =
                TEMP_FAILURE_RETRY(send(input_, rest.data(), rest.size(), MSG_NOSIGNAL));
            if (sent < 0) {
                endsWell();
                failWithLog();
            }
            rest = rest.slice(static_cast<std::size_t>(sent));
        }
    }

    void finish() override {
        if (!endsWell()) {
            failWithLog();
        }
        draft_.publish();
    }

private:
    void start(std::string command) {
        std::vector<char*> arguments;
        for (const std::string_view word : words(command)) {
            arguments.push_back(command.data() + (word.data() - command.data()));
        }
        arguments.push_back(nullptr);
        std::ranges::replace(command, ' ', '\0');

        // Unlike a pipe, a socket can be written without SIGPIPE ending the caller's program.
        std::array ends{-1, -1};
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
        const Descriptor theirs(ends[0]);
        input_.reset(ends[1]);
        if (input_ < 0 || log_ < 0) {
            failToStart(errno);
        }
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_adddup2(&files, theirs, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&files, draft_.descriptor(), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&files, log_, STDERR_FILENO);
        const int error =
            posix_spawnp(&process_, arguments[0], &files, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&files);
        if (error != 0) {
            process_ = 0;
            failToStart(error);
        }
    }

    bool endsWell() {
        input_.reset();
        int status = -1;
        TEMP_FAILURE_RETRY(waitpid(process_, &status, 0));
        process_ = 0;
        return status == 0;
    }

    [[noreturn]] void failToStart(int error) const {
        throw Error(draft_.path(), "MP4 needs the program ffmpeg, which cannot be run (" +
                                       std::generic_category().message(error) +
                                       "); install it, or write a .gif");
    }

    [[noreturn]] void failWithLog() const {
        std::array<char, 300> start{};
        const ssize_t length = std::max<ssize_t>(0, pread(log_, start.data(), start.size(), 0));
        std::string_view log(start.data(), static_cast<std::size_t>(length));
        throw Error(draft_.path(), std::format("ffmpeg failed: {}",
                                               log.empty() ? "it gave no reason" : takeLine(log)));
    }

    Draft draft_;
    double rate_;
    Descriptor log_{memfd_create("ffmpeg", MFD_CLOEXEC)};
    Descriptor input_;
    pid_t process_ = 0;
};

} // namespace

std::unique_ptr<FilmWriter> openMp4(const Film& film) {
    return std::make_unique<Mp4Writer>(film);
}

} // namespace lamina::output
