#include "support/folder.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace lamina::test {

Folder::Folder() {
    std::string pattern = std::filesystem::temp_directory_path() / "lamina-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
        throw std::runtime_error("cannot make a temporary folder");
    }
    path_ = pattern;
}

Folder::~Folder() {
    std::error_code ignored;
    remove_all(path_, ignored);
}

std::filesystem::path Folder::write(const std::filesystem::path& name,
                                    std::string_view contents) const {
    std::filesystem::path file = path_ / name;
    create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << contents;
    return file;
}

std::string Folder::read(const std::filesystem::path& name) const {
    std::ostringstream contents;
    contents << std::ifstream(path_ / name, std::ios::binary).rdbuf();
    return contents.str();
}

} // namespace lamina::test
