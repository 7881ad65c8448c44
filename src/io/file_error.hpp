#pragma once

#include <lamina/error.hpp>

namespace lamina::io {

/// An error that already names its file.
class FileError : public Error {
public:
    using Error::Error;
};

/// Runs `work`, and puts the name of `file` before any error that names none.
template <class Work> auto blaming(const std::filesystem::path& file, const Work& work) {
    try {
        return work();
    } catch (const FileError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw FileError(file, error.what());
    } catch (const std::bad_alloc&) {
        throw FileError(file, "there is not enough memory to read it");
    }
}

} // namespace lamina::io
