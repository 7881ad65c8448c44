#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/transfer/slicer_vp.hpp"
#include "io/transfer/transfer_json.hpp"

#include <lamina/io.hpp>

namespace lamina {
namespace {

std::vector<Image> imagesOf(const std::vector<Object>& objects) {
    std::vector<Image> images;
    for (const Object& object : objects) {
        const auto* surface = std::get_if<Surface>(&object.content);
        if (surface == nullptr) {
            continue;
        }
        for (const Material& material : surface->mesh->materials) {
            for (const auto* map : {&material.colorMap, &material.alphaMap, &material.normalMap,
                                    &material.occlusionMap}) {
                if (*map) {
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
    withThreads(control.threads, [&] {
        io::Reading reading(options, control);
        objects = io::readObjects(reading.open(path), reading);
        reading.checkImages(imagesOf(objects));
        reading.progress(1);
    });
    for (std::size_t i = 0; i < objects.size(); ++i) {
        Object& object = objects[i];
        object.provenance = {path, options, i, objects.size(), object.transform};
        if (object.name.empty()) {
            object.name = path.filename().string();
        }
    }
    return objects;
}

Image loadImage(const std::filesystem::path& path, const LoadControl& control) {
    const ReadOptions options;
    io::Reading reading(options, control);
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
