#pragma once

#include "io/reading.hpp"
#include "io/volume/nrrd_header.hpp"

namespace lamina::io {

struct NrrdValues {
    VoxelType type;
    /// In native byte order.
    Bytes bytes;
};

/// All values of the array, from wherever and in whichever encoding the header says.
NrrdValues readNrrdValues(const File& file, const NrrdHeader& header, Reading& reading);

} // namespace lamina::io
