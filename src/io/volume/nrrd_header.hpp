#pragma once

#include "io/volume/header_fields.hpp"

namespace lamina::io {

/// The text before a NRRD file's data.
class NrrdHeader : public HeaderFields {
public:
    explicit NrrdHeader(std::string_view file);

    /// A field's entries, one for each axis, in lower case; empty ones if the field is absent.
    std::vector<std::string> perAxis(const std::string& name) const;
    /// The value of a `key:=value` line, or nothing.
    std::string_view key(const std::string& name) const { return (*this)[":=" + name]; }
};

} // namespace lamina::io
