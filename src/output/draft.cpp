#include "output/draft.hpp"

#include "io/file_error.hpp"

#include <lamina/io.hpp>

#include <cerrno>
#include <format>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

namespace lamina {
namespace output {

Draft::Draft(std::filesystem::path path) : path_(std::move(path)) {
    // Write through a link, as other programs do, rather than over it.
    std::error_code ignored;
    target_ = is_symlink(path_, ignored) ? weakly_canonical(path_, ignored) : path_;
    struct stat old = {};
    const bool replacing = stat(target_.c_str(), &old) == 0;
    if (replacing && !S_ISREG(old.st_mode)) {
        throw io::FileError(path_, "cannot write it: it is not a regular file");
    }
    // Process numbers repeat among the machines that share a folder.
    std::random_device random;
    const auto folder = target_.has_parent_path() ? target_.parent_path() : ".";
    hidden_ = folder / std::format(".lamina-{:08x}{:08x}.tmp", random(), random());

    // A file without a name leaves nothing behind after a kill. Network file systems have none.
    const mode_t mode = replacing ? old.st_mode & 0777 : 0666;
    file_.reset(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
    if (file_ < 0) {
        file_.reset(open(hidden_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        hasHiddenName_ = true;
    }
    if (file_ < 0) {
        failWithErrno();
    }
}

Draft::~Draft() {
    if (hasHiddenName_) {
        unlink(hidden_.c_str());
    }
}

void Draft::append(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(write(file_, bytes.data(), bytes.size()));
        if (count < 0) {
            failWithErrno();
        }
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

void Draft::publish() {
    // A link cannot replace a file, so the draft takes its hidden name first.
    const std::string self = std::format("/proc/self/fd/{}", descriptor());
    hasHiddenName_ = hasHiddenName_ || linkat(AT_FDCWD, self.c_str(), AT_FDCWD, hidden_.c_str(),
                                              AT_SYMLINK_FOLLOW) == 0;
    if (!hasHiddenName_ || rename(hidden_.c_str(), target_.c_str()) != 0) {
        failWithErrno();
    }
    hasHiddenName_ = false;
}

void Draft::failWithErrno() const {
    const std::string cause = std::generic_category().message(errno);
    throw io::FileError(path_, "cannot write it: " + cause);
}

} // namespace output

void saveFile(std::span<const std::span<const std::byte>> pieces,
              const std::filesystem::path& path) {
    output::Draft draft(path);
    for (const auto piece : pieces) {
        draft.append(piece);
    }
    draft.publish();
}

} // namespace lamina
