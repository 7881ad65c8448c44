#include "base/text.hpp"
#include "io/folder.hpp"
#include "io/formats.hpp"
#include "io/transfer/slicer_vp.hpp"
#include "io/transfer/transfer_json.hpp"

#include <lamina/io.hpp>

namespace lamina {
namespace {

std::vector<Image> imagesOf(const std::vector<Object>& objects) {
    std::vector<Image> images;
    std::set<const void*> seen;
    for (const Object& object : objects) {
        const auto* surface = std::get_if<Surface>(&object.content);
        if (surface == nullptr || !seen.insert(surface->mesh.identity()).second) {
            continue;
        }
        for (const Material& material : surface->mesh->materials) {
            for (const auto* map : {&material.colorMap, &material.alphaMap, &material.normalMap,
                                    &material.occlusionMap}) {
                if (*map && seen.insert((*map)->image.identity()).second) {
                    images.push_back((*map)->image);
                }
            }
        }
    }
    return images;
}

} // namespace

std::vector<Object> loadObjects(const std::filesystem::path& path, const ReadOptions& options,
                                const LoadControl& control) {
    std::vector<Object> objects;
    Choices choices;
    withThreads(control.threads, [&] {
        io::Reading reading(options, control);
        std::error_code ignored;
        objects = is_directory(path, ignored) ? io::readFolder(path, reading)
                                              : io::readObjects(reading.open(path), reading);
        reading.checkImages(imagesOf(objects));
        reading.progress(1);
        choices = reading.choices();
    });
    const std::string fileName = (path.has_filename() ? path : path.parent_path()).filename();
    for (std::size_t i = 0; i < objects.size(); ++i) {
        Object& object = objects[i];
        object.provenance = {path, options, i, objects.size(), object.transform, choices};
        object.name = printable(object.name.empty() ? fileName : object.name);
    }
    return objects;
}

Image loadImage(const std::filesystem::path& path, const LoadControl& control) {
    io::Reading reading({}, control);
    Image image = reading.image(path);
    reading.checkImages({image});
    return image;
}

TransferFunction loadTransferFunction(const std::filesystem::path& path,
                                      const LoadControl& control) {
    const io::File file = io::Reading({}, control).open(path);
    const std::string_view text = trim(withoutByteOrderMark(file.text()));
    const bool json = text.starts_with('{') || text.starts_with('[');
    TransferFunction function = io::blaming(
        path, [&] { return (json ? io::readTransferJson : io::readSlicerVp)(file.text()); });
    function.path = path;
    return function;
}

} // namespace lamina
