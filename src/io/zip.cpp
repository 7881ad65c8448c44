#include "io/zip.hpp"

#include "base/memory.hpp"
#include "io/gzip.hpp"
#include "io/limits.hpp"

#include <isa-l/crc.h>
#include <zip.h>

#include <format>
#include <mutex>

namespace lamina::io {
namespace {

class Archive {
public:
    explicit Archive(Bytes bytes) : bytes_(std::move(bytes)) {
        zip_error_t error;
        zip_error_init(&error);
        zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &error);
        handle_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
        const std::string cause = zip_error_code_zip(&error) == ZIP_ER_NOZIP
                                      ? "it has no directory at its end; it may be cut short"
                                      : zip_error_strerror(&error);
        zip_error_fini(&error);
        if (!handle_) {
            zip_source_free(source);
            throw Error("bad zip data: " + cause);
        }
    }

    zip_t* handle() const { return handle_.get(); }

    Bytes read(const zip_stat_t& member, std::size_t most) {
        if (member.comp_size > bytes_.size()) {
            throw Error("bad zip data: it is larger than its archive");
        }
        if (member.comp_method != ZIP_CM_DEFLATE || most < member.size) {
            return copy(member.index, std::min(most, member.size), 0, most >= member.size);
        }
        // This is several times as fast as libzip's zlib, and needs no lock.
        checkExpansion(member.comp_size, static_cast<double>(member.size));
        const Buffer<std::byte> contents(member.size);
        inflateBareInto(copy(member.index, member.comp_size, ZIP_FL_COMPRESSED, true), contents);
        if (crc32_gzip_refl(0, reinterpret_cast<unsigned char*>(contents.data()),
                            contents.size()) != member.crc) {
            throw Error("bad zip data: its checksum is wrong");
        }
        return contents.share();
    }

private:
    Bytes copy(zip_uint64_t index, std::size_t size, zip_flags_t flags, bool isAll) {
        const std::scoped_lock lock(mutex_);
        const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
            zip_fopen_index(handle(), index, flags), zip_fclose);
        if (!file) {
            throw Error(std::format("cannot unpack it: {}", zip_strerror(handle())));
        }
        const Buffer<std::byte> bytes(size);
        // libzip compares the checksum when it meets the end.
        char surplus = 0;
        if (zip_fread(file.get(), bytes.data(), size) != std::ssize(bytes) ||
            (isAll && zip_fread(file.get(), &surplus, 1) != 0)) {
            throw Error("bad zip data: its length or its checksum is wrong");
        }
        releasePages(bytes_);
        return bytes.share();
    }

    Bytes bytes_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> handle_{nullptr, zip_discard};
    std::mutex mutex_;
};

} // namespace

std::vector<ZipMember> readZipMembers(const Bytes& zip) {
    const auto archive = std::make_shared<Archive>(zip);
    const auto count = static_cast<std::size_t>(zip_get_num_entries(archive->handle(), 0));
    if (count > limits::folderEntries) {
        throw Error(
            std::format("it has {} entries; the limit is {}", count, limits::folderEntries));
    }
    std::vector<ZipMember> members;
    for (std::size_t i = 0; i < count; ++i) {
        zip_stat_t member;
        if (zip_stat_index(archive->handle(), i, 0, &member) != 0) {
            throw Error(std::format("bad zip data: {}", zip_strerror(archive->handle())));
        }
        if (member.encryption_method != ZIP_EM_NONE) {
            throw Error("it is protected by a password; unpack it first");
        }
        members.push_back({member.name, member.size,
                           [=](std::size_t most) { return archive->read(member, most); }});
    }
    return members;
}

} // namespace lamina::io
