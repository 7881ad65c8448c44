#pragma once

#include "io/dicom/jpeg2000/code_block.hpp"
#include "io/dicom/jpeg2000/code_stream.hpp"

namespace lamina::io::jpeg2000 {

/// The blocks that are not all zero, each with its bytes from all layers. Nothing if the packets
/// are faulty.
std::optional<std::vector<CodeBlock>> collectBlocks(const PlainStream& stream);

} // namespace lamina::io::jpeg2000
