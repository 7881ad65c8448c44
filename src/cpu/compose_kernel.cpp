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
};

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

/// Pixels without a fragment are done: their volumes are integrated up to the opaque surfaces.
void addPeel(const ComposeJob& job, const Packet& packet, const Fragments& layer) {
    const Real from = job.firstPeel ? 2.0F : load(job.peeledTo + packet.index);
    if (!any(from > 0.0F)) {
        return;
    }
    Color front = job.firstPeel ? colorOf(glm::vec4(0)) : loadColor(job.front, packet.index);
    const Mask covered = layer.id > 0;
    if (!job.volumes.empty()) {
        integrate(job, packet.pixel, from, select(covered, layer.closeness, 0.0F),
                  opaqueFragments(job, packet).closeness, front);
    }
    if (any(covered)) {
        const Color color = shadeSurfaces(*job.layerJob, layer.id, packet.pixel, front);
        front = over(front, premultiplied({color.rgb, max(color.a, 0.0F)}));
    }
    storeColor(front, job.front, packet.index);
    store(select(covered & (front.a < hidingOpacity()), layer.closeness, 0.0F),
          job.peeledTo + packet.index);
}

LEAF void writePicture(const ComposeJob& job, const Packet& packet, const Color& frame) {
    const Color color = scaled(forPicture(frame, job.plan->background.a), 255.0F);
    const Lanes<std::int32_t> packed =
        lanesOf(rounded(color.rgb.x) | shiftLeft<8>(rounded(color.rgb.y)) |
                shiftLeft<16>(rounded(color.rgb.z)) | shiftLeft<24>(rounded(color.a)));
    constexpr int width = std::min(lanes, blockSide);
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

LEAF void finish(const ComposeJob& job, const Packet& packet) {
    const Fragments opaque = opaqueFragments(job, packet);
    Color frame = job.front != nullptr ? loadColor(job.front, packet.index) : colorOf(glm::vec4(0));
    if (!job.volumes.empty()) {
        integrate(job, packet.pixel,
                  job.front != nullptr ? load(job.peeledTo + packet.index) : 2.0F, 0.0F,
                  opaque.closeness, frame);
    }
    frame = over(frame, job.back != nullptr
                            ? loadColor(job.back, packet.index)
                            : shadeOpaque(job, packet, select(frame.a < 1.0F, opaque.id, 0)));

    if (job.frameNumber > 0) {
        frame = plus(frame, loadColor(job.sum, packet.index));
    }
    if (job.frameNumber + 1 < job.frames) {
        storeColor(frame, job.sum, packet.index);
    } else {
        writePicture(job, packet, scaled(frame, 1.0F / static_cast<float>(job.frames)));
    }
}

LEAF bool composePacket(const ComposeJob& job, ComposeStep step, const Packet& packet) {
    if (step == ComposeStep::Finish) {
        finish(job, packet);
    } else if (step == ComposeStep::ShadeOpaque) {
        storeColor(shadeOpaque(job, packet, opaqueFragments(job, packet).id), job.back,
                   packet.index);
    } else if (step == ComposeStep::ClearLayer) {
        const Real2 slack{job.rays.slackTerms.x, job.rays.slackTerms.y};
        const Real floor = withSlack(opaqueFragments(job, packet).closeness, slack);
        // A pixel that is peeled to its end hides everything, which lets whole clusters go.
        const Real closeness = job.peeledTo != nullptr
                                   ? select(load(job.peeledTo + packet.index) > 0.0F, floor, 2.0F)
                                   : floor;
        storeFragments({0, closeness}, job.layer + packet.index);
    } else {
        const Fragments layer = loadFragments(job.layer + packet.index);
        if (step == ComposeStep::AddPeel) {
            addPeel(job, packet, layer);
        } else if (any(layer.id > 0)) {
            blendLayer(job, packet, layer.id);
        }
        return any(layer.id > 0);
    }
    return false;
}

} // namespace

bool composeTile(const ComposeJob& job, ComposeStep step, std::size_t tile) {
    const glm::ivec2 corner = job.grid.cornerOf(tile);
    bool covered = false;
    for (int y = corner.y; y < corner.y + tileSide; y += blockSide) {
        for (int x = corner.x; x < corner.x + tileSide; x += blockSide) {
            if (job.wanted != nullptr && job.wanted[job.grid.blockAt(x, y) / blockPixels] == 0) {
                continue;
            }
            for (int part = 0; part < blockPixels; part += lanes) {
                const Packet packet{job.grid.blockAt(x, y) + part,
                                    {x + (part % blockSide), y + (part / blockSide)},
                                    pixelCenters(columnInBlock(part) + x, rowInBlock(part) + y)};
                covered = composePacket(job, step, packet) || covered;
            }
        }
    }
    return covered;
}

const char* targetName() {
    return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET);
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(composeTile);
HWY_EXPORT(targetName);

bool composeTile(const ComposeJob& job, ComposeStep step, std::size_t tile) {
    return HWY_DYNAMIC_DISPATCH(composeTile)(job, step, tile);
}

std::string instructionSet() {
    return HWY_DYNAMIC_DISPATCH(targetName)();
}

} // namespace lamina::cpu
#endif
