#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

namespace lamina::gl {

/// What has been uploaded for prepared data, for as long as that data lives.
template <class Uploaded> class Cache {
public:
    using Sources = std::vector<std::shared_ptr<const void>>;

    /// `variant` tells apart different uploads of the same sources.
    template <class Make>
    const Uploaded& find(const Sources& sources, int variant, const Make& make) {
        Key key{{}, variant};
        std::ranges::transform(sources, std::back_inserter(key.first),
                               [](const auto& source) { return source.get(); });
        auto entry = entries_.find(key);
        if (entry == entries_.end()) {
            entry = entries_.emplace(key, Entry{{sources.begin(), sources.end()}, make()}).first;
        }
        return entry->second.uploaded;
    }

    /// Must come before `find` in each picture, since new data may have the address of dead data.
    void dropDead() {
        std::erase_if(entries_, [](const auto& entry) {
            return std::ranges::any_of(entry.second.sources, &std::weak_ptr<const void>::expired);
        });
    }

private:
    using Key = std::pair<std::vector<const void*>, int>;
    struct Entry {
        std::vector<std::weak_ptr<const void>> sources;
        Uploaded uploaded;
    };
    std::map<Key, Entry> entries_;
};

} // namespace lamina::gl
