#pragma once

#include "io/surface/vrml_node.hpp"

#include <deque>

namespace lamina::io {

/// The nodes of one VRML 97 file. USE shares a node, and each use of a PROTO is expanded.
struct VrmlDocument {
    explicit VrmlDocument(File source);
    VrmlDocument(const VrmlDocument&) = delete;
    VrmlDocument& operator=(const VrmlDocument&) = delete;
    ~VrmlDocument() = default;

    File file;
    std::vector<const VrmlNode*> roots;
    std::deque<VrmlNode> nodes;
    std::deque<VrmlField> fields;
};

} // namespace lamina::io
