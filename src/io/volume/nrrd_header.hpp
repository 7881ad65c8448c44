#pragma once

#include <lamina/volume.hpp>

#include <bit>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lamina::io {

/// The text before a NRRD file's data.
class NrrdHeader {
public:
    explicit NrrdHeader(std::string_view file);

    /// A field's value, or nothing. Names are lower case without spaces.
    std::string_view operator[](const std::string& name) const;
    std::string_view required(const std::string& name) const;
    long long integer(const std::string& name, long long lowest) const;
    /// A field's entries, one for each axis, in lower case; empty ones if the field is absent.
    std::vector<std::string> perAxis(const std::string& name) const;
    /// The value of a `key:=value` line, or nothing.
    std::string_view key(const std::string& name) const { return (*this)[":=" + name]; }

    /// Throws an Error that names the field and its line.
    [[noreturn]] void fail(const std::string& name, std::string_view cause) const;

    const std::vector<std::size_t>& sizes() const { return sizes_; }
    /// The names after `data file: LIST`.
    const std::vector<std::string_view>& listedFiles() const { return listedFiles_; }
    /// Where attached data starts.
    std::size_t length() const { return length_; }

private:
    struct Field {
        std::string_view spelling;
        std::string_view value;
        int line;
    };
    void readSizes();

    std::map<std::string, Field> fields_;
    std::vector<std::size_t> sizes_;
    std::vector<std::string_view> listedFiles_;
    std::size_t length_ = 0;
};

} // namespace lamina::io
