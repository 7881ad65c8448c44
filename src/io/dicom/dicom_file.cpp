#include "io/dicom/dicom_file.hpp"

#include <lamina/error.hpp>

#include <filesystem>
#include <format>

#include <dlfcn.h>

namespace lamina::io {
namespace {

using Entry = decltype(&laminaOpenDicom);

/// The module is sought beside the program, where an installation puts it, on the run path that
/// the installed CMake package gives to other programs, and where it was built.
Entry loadModule() {
    const std::filesystem::path built = LAMINA_DICOM_MODULE;
    std::error_code error;
    const auto folder = std::filesystem::read_symlink("/proc/self/exe", error).parent_path();
    for (const auto& path : {folder / built.filename(), folder / "../lib/lamina" / built.filename(),
                             built.filename(), built}) {
        const bool isThere = path.is_absolute() && exists(path, error);
        void* module = isThere || !path.has_parent_path()
                           ? dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL)
                           : nullptr;
        if (isThere || module != nullptr) {
            void* entry = module != nullptr ? dlsym(module, "laminaOpenDicom") : nullptr;
            if (entry == nullptr) {
                throw Error(std::format("cannot load the DICOM module: {}", dlerror()));
            }
            return reinterpret_cast<Entry>(entry);
        }
    }
    throw Error(std::format("DICOM needs {} beside the program, in {}", built.filename().string(),
                            folder.string()));
}

} // namespace

std::unique_ptr<DicomFile> openDicom(std::span<const std::byte> bytes) {
    static const Entry entry = loadModule();
    return std::unique_ptr<DicomFile>(entry(bytes.data(), bytes.size()));
}

} // namespace lamina::io
