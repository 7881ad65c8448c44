#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lamina::io {

/// The named values of a text header. Names are lower case without spaces.
class HeaderFields {
public:
    /// A field's value, or nothing.
    std::string_view operator[](const std::string& name) const;
    std::string_view required(const std::string& name) const;
    /// Zero if the field is absent.
    long long integer(const std::string& name, long long lowest) const;
    /// One file's name, or those that `slice%03d.raw FIRST LAST STEP` stands for.
    std::vector<std::string> fileNames(const std::string& name) const;

    /// Throws an Error that names the field and its line.
    [[noreturn]] void fail(const std::string& name, std::string_view cause) const;

    /// The names on the lines after a field whose value is LIST.
    const std::vector<std::string>& listedFiles() const { return listedFiles_; }
    /// Where attached data starts.
    std::size_t length() const { return length_; }
    const std::vector<std::size_t>& sizes() const { return sizes_; }

protected:
    /// Returns the field's name.
    std::string add(std::string_view prefix, std::string_view spelling, std::string_view value,
                    int line);
    std::vector<std::size_t> axisSizes(const std::string& countName,
                                       const std::string& sizesName) const;

    std::vector<std::string> listedFiles_;
    std::size_t length_ = 0;
    std::vector<std::size_t> sizes_;

private:
    struct Field {
        std::string_view spelling;
        std::string_view value;
        int line;
    };
    std::map<std::string, Field> fields_;
};

} // namespace lamina::io
