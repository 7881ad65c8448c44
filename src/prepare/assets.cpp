#include "prepare/assets.hpp"

#include <algorithm>
#include <cmath>

namespace lamina::prepare {

const std::shared_ptr<const Cells>& PreparedVolume::cells() {
    if (!cells_) {
        cells_ = std::make_shared<const Cells>(*volume);
    }
    return cells_;
}

PreparedVolume::Look& PreparedVolume::look(const TableRequest& request) {
    if (const auto known = std::ranges::find(looks_, request, &Look::request);
        known != looks_.end()) {
        known->used = true;
        return *known;
    }
    // The cells give the range for free, unless there are infinities or no numbers at all.
    glm::dvec2 range = cells_ ? cells_->range : glm::dvec2(1, 0);
    if (!(range.x <= range.y) || !std::isfinite(range.y - range.x)) {
        const glm::dvec2 ends = (volume.range() - volume->intercept) / volume->slope;
        range = {std::min(ends.x, ends.y), std::max(ends.x, ends.y)};
    }
    auto function =
        (request.slice ? sliceFunction : transferFunction)(volume, request.classification);
    auto table = std::make_shared<const TransferTable>(volume, range, function,
                                                       request.classification.alphaThreshold);
    looks_.push_back({request, std::move(function), std::move(table)});
    return looks_.back();
}

const std::shared_ptr<const SkipMap>& PreparedVolume::skipMap(Look& look,
                                                              std::optional<float> isoBin) {
    if (!look.skipMap || look.isoBin != isoBin) {
        look.skipMap = std::make_shared<const SkipMap>(*volume, *cells(), *look.table, isoBin);
        look.isoBin = isoBin;
    }
    return look.skipMap;
}

void PreparedVolume::dropUnusedLooks() {
    looks_.remove_if([](Look& look) { return !std::exchange(look.used, false); });
}

void Assets::keep(const Object& object) {
    const auto mark = [](auto& table, const auto& asset) {
        if (const auto entry = table.find(asset.identity()); entry != table.end()) {
            entry->second.used = true;
        }
    };
    if (const auto* surface = std::get_if<Surface>(&object.content)) {
        mark(meshes_, surface->mesh);
        for (const Image& image : surface->mesh.atlases()) {
            mark(images_, image);
        }
    } else {
        mark(volumes_, std::get<Medium>(object.content).volume);
    }
}

void Assets::dropUnused() {
    const auto sweep = [](auto& table) {
        for (auto entry = table.begin(); entry != table.end();) {
            entry =
                std::exchange(entry->second.used, false) ? std::next(entry) : table.erase(entry);
        }
    };
    sweep(meshes_);
    sweep(images_);
    sweep(volumes_);
    for (auto& [identity, entry] : volumes_) {
        entry.prepared->dropUnusedLooks();
    }
}

} // namespace lamina::prepare
