#pragma once

#include "prepare/mip_chain.hpp"
#include "prepare/prepared_mesh.hpp"
#include "prepare/skip_map.hpp"

#include <lamina/scene.hpp>

#include <list>
#include <unordered_map>

namespace lamina::prepare {

/// How a volume's values are to be looked up.
struct TableRequest {
    Classification classification;
    /// Resolve it as for a slice.
    bool slice = false;

    bool operator==(const TableRequest&) const = default;
};

/// A volume with what the back ends derive from it. Each part is made when it is first asked for.
class PreparedVolume {
public:
    struct Look {
        TableRequest request;
        TransferFunction function;
        std::shared_ptr<const TransferTable> table;
        std::optional<float> isoBin = {};
        std::shared_ptr<const SkipMap> skipMap = {};
        bool used = true;
    };

    explicit PreparedVolume(Volume source) : volume(std::move(source)) {}

    const std::shared_ptr<const Cells>& cells();
    Look& look(const TableRequest& request);
    const std::shared_ptr<const SkipMap>& skipMap(Look& look, std::optional<float> isoBin);
    void dropUnusedLooks();

    const Volume volume;

private:
    std::shared_ptr<const Cells> cells_;
    std::list<Look> looks_;
};

/// An image with its mip levels.
struct PreparedImage {
    explicit PreparedImage(Image source) : image(std::move(source)) {}

    Image image;
    std::shared_ptr<const MipChain> chain;
    /// The faces whose charts `chain` was mended for, with the meshes that keep them alive.
    std::vector<ChartFaces> faces;
    std::vector<std::shared_ptr<const PreparedMesh>> meshes;
};

/// What has been derived from the assets of the last scene, by their identity.
class Assets {
public:
    std::shared_ptr<PreparedMesh> of(const Mesh& mesh) { return find(meshes_, mesh); }
    std::shared_ptr<PreparedImage> of(const Image& image) { return find(images_, image); }
    std::shared_ptr<PreparedVolume> of(const Volume& volume) { return find(volumes_, volume); }

    /// Keeps what there is for an object that is hidden for now.
    void keep(const Object& object);
    /// Forgets whatever was not asked for or kept since the last call.
    void dropUnused();

private:
    template <class Prepared> struct Entry {
        std::shared_ptr<Prepared> prepared;
        bool used = true;
    };
    template <class Prepared> using Table = std::unordered_map<const void*, Entry<Prepared>>;

    template <class Prepared, class Asset>
    static std::shared_ptr<Prepared> find(Table<Prepared>& table, const Asset& asset) {
        auto entry = table.find(asset.identity());
        if (entry == table.end()) {
            entry =
                table.emplace(asset.identity(), Entry<Prepared>{std::make_shared<Prepared>(asset)})
                    .first;
        }
        entry->second.used = true;
        return entry->second.prepared;
    }

    Table<PreparedMesh> meshes_;
    Table<PreparedImage> images_;
    Table<PreparedVolume> volumes_;
};

} // namespace lamina::prepare
