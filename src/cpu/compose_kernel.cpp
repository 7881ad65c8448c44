#include "cpu/kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/compose_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/shaders-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

/// The pixels in the lanes.
struct Packet {
    /// Of its first lane, in the frame's layout and in the picture.
    int index;
    glm::ivec2 corner;
    Real3 pixel;
    /// A bit for each lane that is to be finished.
    unsigned wanted;
};

constexpr unsigned allLanes = (1U << lanes) - 1;

/// Calls `visit(block's corner, first pixel within the block)` for each vector of a rectangle.
template <class Visit>
LEAF void forPackets(glm::ivec2 corner, glm::ivec2 size, const Visit& visit) {
    for (int y = corner.y; y < corner.y + size.y; y += blockSide) {
        for (int x = corner.x; x < corner.x + size.x; x += blockSide) {
            for (int part = 0; part < blockPixels; part += lanes) {
                visit(glm::ivec2(x, y), part);
            }
        }
    }
}

LEAF float* colorAddress(float* colors, int index) {
    return colors + (std::size_t{4} * (index & ~(blockPixels - 1))) + (index & (blockPixels - 1));
}

LEAF Color loadColor(float* colors, int index) {
    const float* at = colorAddress(colors, index);
    constexpr std::ptrdiff_t plane = blockPixels;
    return {{load(at), load(at + plane), load(at + (2 * plane))}, load(at + (3 * plane))};
}

LEAF void storeColor(const Color& color, float* colors, int index) {
    float* at = colorAddress(colors, index);
    for (const Real& channel : {color.rgb.x, color.rgb.y, color.rgb.z, color.a}) {
        store(channel, at);
        at += blockPixels;
    }
}

LEAF Fragments opaqueFragments(const ComposeJob& job, const Packet& packet) {
    return job.opaqueJob != nullptr ? loadFragments(job.opaque + packet.index) : Fragments{0, 0.0F};
}

LEAF Color shadeOpaque(const ComposeJob& job, const Packet& packet, const Int& ids) {
    const Color background = colorOf(job.plan->background);
    if (!any(ids > 0)) {
        return background;
    }
    return select(ids > 0,
                  Color{shadeSurfaces(*job.opaqueJob, ids, packet.pixel, background).rgb, 1.0F},
                  background);
}

LEAF Color factorOf(const prepare::BlendWeights& weights, const Color& source,
                    const Color& destination) {
    return blendFactor(source, destination, colorOf(weights.offset),
                       {weights.colors.x, weights.colors.y}, weights.alphas);
}

void blendLayer(const ComposeJob& job, const Packet& packet, const Int& ids) {
    const Color frame = loadColor(job.back, packet.index);
    const Color source = shadeSurfaces(*job.layerJob, ids, packet.pixel, frame);
    const auto& blend = job.layerJob->items[0].draw->paint.blend;
    const Color result = blend ? blended(source, factorOf(blend->source, source, frame), frame,
                                         factorOf(blend->destination, source, frame))
                               : over(premultiplied(source), frame);
    storeColor(select((ids > 0) & (source.a >= 0.0F), result, frame), job.back, packet.index);
}

/// Pixels without a fragment in the layer are done: their stretch reaches the opaque surfaces.
LEAF Stretch stretchOf(const ComposeJob& job, ComposeStep step, const Packet& packet) {
    const bool peeling = step == ComposeStep::AddPeel;
    const bool first = peeling ? job.firstPeel : job.front == nullptr;
    const Fragments layer = peeling ? loadFragments(job.layer + packet.index) : Fragments{0, 0.0F};
    const Mask wanted =
        (Int(hn::Shl(Int(1).v, laneNumbers().v)) & static_cast<int>(packet.wanted)) > 0;
    return {packet.pixel,
            select(wanted, first ? 2.0F : load(job.peeledTo + packet.index), 0.0F),
            select(layer.id > 0, layer.closeness, 0.0F),
            opaqueFragments(job, packet).closeness,
            first ? colorOf(glm::vec4(0)) : loadColor(job.front, packet.index),
            firstLanes(0)};
}

/// Returns whether the layer has a fragment here.
LEAF bool addPeel(const ComposeJob& job, const Packet& packet, const Stretch& stretch) {
    if (!any(stretch.from > 0.0F)) {
        return false;
    }
    const Int ids = loadFragments(job.layer + packet.index).id;
    Color front = stretch.front;
    if (any(ids > 0)) {
        const Color color = shadeSurfaces(*job.layerJob, ids, packet.pixel, front);
        front = over(front, premultiplied({color.rgb, max(color.a, 0.0F)}));
    }
    storeColor(front, job.front, packet.index);
    store(select(front.a < hidingOpacity(), stretch.to, 0.0F), job.peeledTo + packet.index);
    return any(ids > 0);
}

LEAF void writePicture(const ComposeJob& job, const Packet& packet, const Color& frame) {
    const Color color = scaled(forPicture(frame, job.plan->background.a), 255.0F);
    const Lanes<std::int32_t> packed =
        lanesOf(rounded(color.rgb.x) | shiftLeft<8>(rounded(color.rgb.y)) |
                shiftLeft<16>(rounded(color.rgb.z)) | shiftLeft<24>(rounded(color.a)));
    constexpr int width = std::min(lanes, blockSide);
    if (packet.wanted != allLanes) {
        for (unsigned bits = packet.wanted; bits != 0; bits &= bits - 1) {
            const int lane = std::countr_zero(bits);
            job.picture[((packet.corner.y + (lane / width)) * job.pictureWidth) + packet.corner.x +
                        (lane % width)] = std::bit_cast<Rgba>(packed[lane]);
        }
        return;
    }
    const glm::ivec2 room = job.grid.size - packet.corner;
    for (int row = 0; row < std::min(lanes / width, room.y) && room.x > 0; ++row) {
        void* out = job.picture + ((packet.corner.y + row) * job.pictureWidth) + packet.corner.x;
        const std::int32_t* in = packed.data() + (std::ptrdiff_t{row} * width);
        if (room.x >= width) {
            std::memcpy(out, in, width * sizeof(Rgba));
        } else {
            std::memcpy(out, in, room.x * sizeof(Rgba));
        }
    }
}

LEAF void finish(const ComposeJob& job, const Packet& packet, const Color& front) {
    Color frame =
        over(front, job.back != nullptr
                        ? loadColor(job.back, packet.index)
                        : shadeOpaque(job, packet,
                                      select(front.a < 1.0F, opaqueFragments(job, packet).id, 0)));

    if (job.frameNumber > 0) {
        frame = plus(frame, loadColor(job.sum, packet.index));
    }
    if (job.frameNumber + 1 < job.frames) {
        storeColor(frame, job.sum, packet.index);
    } else {
        writePicture(job, packet, scaled(frame, 1.0F / static_cast<float>(job.frames)));
    }
}

LEAF void clearLayer(const ComposeJob& job, const Packet& packet) {
    const Real2 slack{job.rays.slackTerms.x, job.rays.slackTerms.y};
    const Real floor = withSlack(opaqueFragments(job, packet).closeness, slack);
    // A pixel that is peeled to its end hides everything, which lets whole clusters go.
    const Real closeness = job.peeledTo != nullptr
                               ? select(load(job.peeledTo + packet.index) > 0.0F, floor, 2.0F)
                               : floor;
    storeFragments({0, closeness}, job.layer + packet.index);
}

/// The steps that volumes have a part in. Their rays are cast for the whole tile at once.
bool composeFront(const ComposeJob& job, ComposeStep step, std::span<const Packet> packets) {
    std::array<Stretch, tilePixels / lanes> stretches;
    if (!job.volumes.empty()) {
        for (std::size_t i = 0; i < packets.size(); ++i) {
            stretches[i] = stretchOf(job, step, packets[i]);
        }
        integrate(job, {stretches.data(), packets.size()});
    }
    bool covered = false;
    for (std::size_t i = 0; i < packets.size(); ++i) {
        const Stretch stretch =
            job.volumes.empty() ? stretchOf(job, step, packets[i]) : stretches[i];
        if (step == ComposeStep::Finish) {
            finish(job, packets[i], stretch.front);
        } else {
            covered = addPeel(job, packets[i], stretch) || covered;
        }
    }
    return covered;
}

} // namespace

bool composeTile(const ComposeJob& job, ComposeStep step, std::size_t tile) {
    const glm::ivec2 corner = job.grid.cornerOf(tile);
    std::array<Packet, tilePixels / lanes> room;
    std::size_t count = 0;
    forPackets(corner, glm::ivec2(tileSide), [&](glm::ivec2 block, int part) HWY_ATTR {
        const int start = job.grid.blockAt(block.x, block.y);
        const unsigned wanted =
            job.wanted == nullptr ? allLanes
                                  : (unsigned{job.wanted[start / blockPixels]} >> part) & allLanes;
        if (wanted != 0) {
            room[count++] = {
                start + part, block + glm::ivec2(part % blockSide, part / blockSide),
                pixelCenters(columnInBlock(part) + block.x, rowInBlock(part) + block.y), wanted};
        }
    });
    const std::span<const Packet> packets(room.data(), count);
    if (step == ComposeStep::Finish || step == ComposeStep::AddPeel) {
        return composeFront(job, step, packets);
    }
    for (const Packet& packet : packets) {
        if (step == ComposeStep::ShadeOpaque) {
            storeColor(shadeOpaque(job, packet, opaqueFragments(job, packet).id), job.back,
                       packet.index);
        } else if (step == ComposeStep::ClearLayer) {
            clearLayer(job, packet);
        } else if (const Int ids = loadFragments(job.layer + packet.index).id; any(ids > 0)) {
            blendLayer(job, packet, ids);
        }
    }
    return false;
}

void castCoarseTile(const ComposeJob& job, const CoarseLight& light, bool wary, std::size_t tile) {
    const glm::ivec2 corner = light.grid.cornerOf(tile);
    const glm::ivec2 room = glm::min(light.grid.size - corner, tileSide);
    const int spacing = 1 << light.level;
    std::array<Stretch, tilePixels / lanes> stretches;
    std::size_t count = 0;
    forPackets(corner, room, [&](glm::ivec2 block, int part) HWY_ATTR {
        const Int x = (columnInBlock(part) + block.x) * spacing;
        const Int y = (rowInBlock(part) + block.y) * spacing;
        Real wall = 0.0F;
        if (job.opaqueJob != nullptr) {
            const Int index =
                pixelIndex(job.grid, min(x, job.grid.size.x - 1), min(y, job.grid.size.y - 1));
            wall = fromBits(gatherWords(job.opaque, index + index + 1));
        }
        stretches[count++] = {pixelCenters(x, y),    2.0F,         0.0F, wall,
                              colorOf(glm::vec4(0)), firstLanes(0)};
    });
    integrate(job, {stretches.data(), count}, light.level);
    count = 0;
    forPackets(corner, room, [&](glm::ivec2 block, int part) HWY_ATTR {
        const Stretch& stretch = stretches[count++];
        Lanes<glm::vec4> colors;
        store(stretch.front, colors.data());
        const Lanes<float> walls = lanesOf(stretch.wall);
        const unsigned lone = wary ? bitsOf(stretch.grazed) : 0;
        for (int lane = 0; lane < lanes; ++lane) {
            light.row(block.y +
                      ((part + lane) / blockSide))[block.x + ((part + lane) % blockSide)] = {
                colors[lane], walls[lane], ((lone >> lane) & 1U) != 0};
        }
    });
}

const char* targetName() {
    return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(composeTile);
HWY_EXPORT(castCoarseTile);
HWY_EXPORT(targetName);

bool composeTile(const ComposeJob& job, ComposeStep step, std::size_t tile) {
    return HWY_DYNAMIC_DISPATCH(composeTile)(job, step, tile);
}

void castCoarseTile(const ComposeJob& job, const CoarseLight& light, bool wary, std::size_t tile) {
    HWY_DYNAMIC_DISPATCH(castCoarseTile)(job, light, wary, tile);
}

std::string instructionSet() {
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

} // namespace lamina::cpu
#endif
