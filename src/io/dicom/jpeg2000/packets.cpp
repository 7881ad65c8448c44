// A packet holds one layer of one resolution: a header that says how many passes and bytes each
// block gains, and then those bytes (ITU-T T.800, B.10).

#include "io/dicom/jpeg2000/packets.hpp"

#include <algorithm>
#include <bit>

namespace lamina::io::jpeg2000 {
namespace {

class PacketBits {
public:
    explicit PacketBits(std::span<const std::byte> bytes) : rest_(bytes) {}

    /// Zeros follow the end.
    int read(int count) {
        int value = 0;
        for (; count > 0; --count) {
            if (left_ == 0) {
                fetch();
            }
            value = (2 * value) + ((byte_ >> --left_) & 1);
        }
        return value;
    }

    void endHeader() {
        if (byte_ == 0xFF) {
            fetch();
        }
        byte_ = left_ = 0;
    }

    std::span<const std::byte> take(std::size_t count) {
        overrun_ = overrun_ || count > rest_.size();
        const auto taken = rest_.first(std::min(count, rest_.size()));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    bool overrun() const { return overrun_; }

private:
    void fetch() {
        left_ = byte_ == 0xFF ? 7 : 8;
        const auto taken = take(1);
        byte_ = taken.empty() ? 0 : std::to_integer<int>(taken[0]);
    }

    std::span<const std::byte> rest_;
    int byte_ = 0;
    int left_ = 0;
    bool overrun_ = false;
};

/// A number for each block, told bit by bit through the minima of ever smaller squares.
class TagTree {
public:
    TagTree(int columns, int rows) : columns_(columns) {
        levels_.emplace_back(columns * rows);
        while (levels_.back().size() > 1) {
            columns = (columns + 1) / 2;
            rows = (rows + 1) / 2;
            levels_.emplace_back(columns * rows);
        }
    }

    /// The number of a block, or `limit` if it is not below that.
    int read(PacketBits& bits, int block, int limit) {
        int least = 0;
        for (std::size_t level = levels_.size(); level-- > 0;) {
            const int across = ((columns_ - 1) >> level) + 1;
            Node& node = levels_[level][((block / columns_ >> level) * across) +
                                        (block % columns_ >> level)];
            node.least = std::max(node.least, least);
            while (!node.exact && node.least < limit) {
                node.exact = bits.read(1) != 0;
                node.least += node.exact ? 0 : 1;
            }
            least = node.least;
        }
        return least;
    }

private:
    struct Node {
        int least = 0;
        bool exact = false;
    };

    int columns_;
    std::vector<std::vector<Node>> levels_;
};

/// Table B.4: each field but the last continues in the next when it is full.
int readPassCount(PacketBits& bits) {
    int count = 1;
    for (const int width : {1, 1, 2, 5, 7}) {
        const int more = bits.read(width);
        count += more;
        if (more + 1 < 1 << width) {
            break;
        }
    }
    return count;
}

/// A block, and how many of the packet's bytes are its.
using Share = std::pair<CodeBlock*, std::size_t>;

class BandBlocks {
public:
    /// `whole` has the band's rectangle and its most planes.
    BandBlocks(const CodeBlock& whole, int width, int height)
        : firstLayers_(((whole.width - 1) / width) + 1, ((whole.height - 1) / height) + 1),
          emptyPlanes_(firstLayers_) {
        for (int y = 0; y < whole.height; y += height) {
            for (int x = 0; x < whole.width; x += width) {
                CodeBlock& block = blocks_.emplace_back(whole);
                block.x += x;
                block.y += y;
                block.width = std::min(width, whole.width - x);
                block.height = std::min(height, whole.height - y);
            }
        }
        lengthBits_.resize(blocks_.size(), 3);
    }

    /// False if the header is faulty.
    bool readHeader(PacketBits& bits, int layer, std::vector<Share>& shares) {
        for (int i = 0; i < std::ssize(blocks_); ++i) {
            CodeBlock& block = blocks_[i];
            if (block.passes > 0 ? bits.read(1) == 0
                                 : firstLayers_.read(bits, i, layer + 1) > layer) {
                continue;
            }
            if (block.passes == 0) {
                block.planes -= emptyPlanes_.read(bits, i, block.planes);
            }
            const int passes = readPassCount(bits);
            block.passes += passes;
            while (bits.read(1) != 0 && lengthBits_[i] < 24) {
                ++lengthBits_[i];
            }
            if (lengthBits_[i] == 24 || block.planes > CodeBlock::mostPlanes ||
                block.passes > (3 * block.planes) - 2) {
                return false;
            }
            const auto extraBits = std::bit_width(static_cast<unsigned>(passes)) - 1;
            shares.emplace_back(&block, bits.read(lengthBits_[i] + extraBits));
        }
        return true;
    }

    void moveTo(std::vector<CodeBlock>& all) {
        for (CodeBlock& block : blocks_) {
            if (block.passes > 0) {
                all.push_back(std::move(block));
            }
        }
    }

private:
    TagTree firstLayers_;
    TagTree emptyPlanes_;
    std::vector<CodeBlock> blocks_;
    std::vector<int> lengthBits_;
};

std::vector<BandBlocks> bandsOf(const PlainStream& stream, int resolution) {
    const int width = stream.reduced(stream.width, resolution);
    const int height = stream.reduced(stream.height, resolution);
    const int lowWidth = resolution == 0 ? width : (width + 1) / 2;
    const int lowHeight = resolution == 0 ? height : (height + 1) / 2;
    std::vector<BandBlocks> bands;
    for (int band = resolution == 0 ? 0 : 1; band < (resolution == 0 ? 1 : 4); ++band) {
        const bool right = (band & 1) != 0;
        const bool lower = (band & 2) != 0;
        const CodeBlock whole{.band = static_cast<Band>(band),
                              .x = right ? lowWidth : 0,
                              .y = lower ? lowHeight : 0,
                              .width = right ? width - lowWidth : lowWidth,
                              .height = lower ? height - lowHeight : lowHeight,
                              .planes = stream.planes.at(std::max(0, 3 * resolution - 3) + band)};
        if (whole.width > 0 && whole.height > 0) {
            bands.emplace_back(whole, stream.blockWidth, stream.blockHeight);
        }
    }
    return bands;
}

bool readPacket(PacketBits& bits, std::vector<BandBlocks>& bands, int layer) {
    std::vector<Share> shares;
    const auto readBand = [&](BandBlocks& band) { return band.readHeader(bits, layer, shares); };
    if (bits.read(1) != 0 && !std::ranges::all_of(bands, readBand)) {
        return false;
    }
    bits.endHeader();
    for (const auto& [block, length] : shares) {
        const auto bytes = bits.take(length);
        block->bytes.append_range(bytes);
    }
    return !bits.overrun();
}

} // namespace

std::optional<std::vector<CodeBlock>> collectBlocks(const PlainStream& stream) {
    std::vector<std::vector<BandBlocks>> resolutions;
    const int count = stream.levels + 1;
    resolutions.reserve(count);
    for (int resolution = 0; resolution < count; ++resolution) {
        resolutions.push_back(bandsOf(stream, resolution));
    }
    PacketBits bits(stream.packets);
    for (int packet = 0; packet < count * stream.layers; ++packet) {
        const int resolution = stream.layerByLayer ? packet % count : packet / stream.layers;
        const int layer = stream.layerByLayer ? packet / count : packet % stream.layers;
        if (!readPacket(bits, resolutions[resolution], layer)) {
            return std::nullopt;
        }
    }
    std::vector<CodeBlock> blocks;
    for (std::vector<BandBlocks>& bands : resolutions) {
        for (BandBlocks& band : bands) {
            band.moveTo(blocks);
        }
    }
    return blocks;
}

} // namespace lamina::io::jpeg2000
