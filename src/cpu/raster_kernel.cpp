#include "cpu/kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/raster_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/fragment_queue-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

/// Triangles within this many pixels are drawn one to a lane.
constexpr int smallSide = 8;
constexpr int occluderSide = prepare::Occluders::side;

struct Vertex {
    /// Subpixel x, subpixel y and closeness, times `w`.
    Real3 clip;
    Real w;
    Int x;
    Int y;
    Real closeness;
    Mask inView;
};

LEAF Vertex project(const glm::mat4& toClip, const Real3& position) {
    const Real3 clip = transformPoint(toClip, position);
    const Real w = rowTimes(toClip, 3, position, toClip[3][3]);
    const Mask inView =
        (clip.z <= w) & (w > 0.0F) & (max(abs(clip.x), abs(clip.y)) <= w * guardBand);
    const Real perW = select(inView, 1.0F / w, 0.0F);
    return {clip, w, rounded(clip.x * perW), rounded(clip.y * perW), clip.z * perW, inView};
}

/// The pixel centres within a box of subpixels.
struct PixelBox {
    Int x;
    Int y;
    /// One less than its size; negative if it is empty.
    Int width;
    Int height;
};

LEAF PixelBox pixelsWithin(Int left, Int top, Int right, Int bottom, glm::ivec2 frame) {
    const Int x = max(shiftRight<subpixelBits>(left + (subpixels - 1)), 0);
    const Int y = max(shiftRight<subpixelBits>(top + (subpixels - 1)), 0);
    return {x, y, min(shiftRight<subpixelBits>(right), frame.x - 1) - x,
            min(shiftRight<subpixelBits>(bottom), frame.y - 1) - y};
}

struct Edge {
    /// At the first pixel of the box, less one if the pixels on the edge belong to the neighbour.
    Int value;
    Int stepX;
    Int stepY;
};

LEAF Edge edgeOf(Int fromX, Int fromY, Int toX, Int toY) {
    const Int stepX = fromY - toY;
    const Int stepY = toX - fromX;
    const Mask owned = (stepX > 0) | ((stepX == 0) & (stepY > 0));
    return {fromX * toY - fromY * toX - select(owned, Int(0), 1), shiftLeft<subpixelBits>(stepX),
            shiftLeft<subpixelBits>(stepY)};
}

LEAF void drawSmall(const Vertex& a, const Vertex& b, const Vertex& c, const PixelBox& box,
                    Mask live, Int id, FragmentQueue& queue) {
    const Int left = shiftLeft<subpixelBits>(box.x);
    const Int top = shiftLeft<subpixelBits>(box.y);
    const Int signedArea = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const Mask flip = signedArea < 0;
    live &= !(signedArea == 0);
    const Int ax = a.x - left;
    const Int ay = a.y - top;
    const Int bx = select(flip, c.x, b.x) - left;
    const Int by = select(flip, c.y, b.y) - top;
    const Int cx = select(flip, b.x, c.x) - left;
    const Int cy = select(flip, b.y, c.y) - top;
    Edge facingA = edgeOf(bx, by, cx, cy);
    Edge facingB = edgeOf(cx, cy, ax, ay);
    Edge facingC = edgeOf(ax, ay, bx, by);
    const Real perArea = 1.0F / abs(Real(signedArea));
    const Real towardsB = (select(flip, c.closeness, b.closeness) - a.closeness) * perArea;
    const Real towardsC = (select(flip, b.closeness, c.closeness) - a.closeness) * perArea;

    const Int width = select(live, box.width, -1);
    const int widest = highest(width);
    for (int row = 0; any(live); ++row) {
        Int weightA = facingA.value;
        Int weightB = facingB.value;
        Int weightC = facingC.value;
        for (int column = 0; column <= widest; ++column) {
            const Mask inside = live & ((weightA | weightB | weightC | (width - column)) > -1);
            const Real closeness =
                mulAdd(Real(weightB), towardsB, mulAdd(Real(weightC), towardsC, a.closeness));
            queue.push(inside, box.x + column, box.y + row, max(closeness, 1e-30F), id);
            weightA = weightA + facingA.stepX;
            weightB = weightB + facingB.stepX;
            weightC = weightC + facingC.stepX;
        }
        facingA.value = facingA.value + facingA.stepY;
        facingB.value = facingB.value + facingB.stepY;
        facingC.value = facingC.value + facingC.stepY;
        live &= box.height > row;
    }
}

HWY_NOINLINE void binLarge(const std::array<const Vertex*, 3>& corners, Mask live,
                           std::int32_t firstId, const Grid& grid, Bins& bins) {
    std::array<std::array<Lanes<float>, 4>, 3> clip{};
    for (std::size_t i = 0; i < 3; ++i) {
        clip[i] = {lanesOf(corners[i]->clip.x), lanesOf(corners[i]->clip.y),
                   lanesOf(corners[i]->clip.z), lanesOf(corners[i]->w)};
    }
    for (unsigned bits = bitsOf(live); bits != 0; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        std::array<glm::vec4, 3> triangle{};
        for (std::size_t i = 0; i < 3; ++i) {
            triangle[i] = {clip[i][0][lane], clip[i][1][lane], clip[i][2][lane], clip[i][3][lane]};
        }
        bins.add(triangle, firstId + lane, grid);
    }
}

void drawTriangles(const MeshData& mesh, const prepare::Cluster& cluster, std::int32_t firstId,
                   const glm::mat4& toClip, const Grid& grid, FragmentQueue& queue, Bins& bins) {
    for (std::uint32_t done = 0; done < cluster.count; done += lanes, firstId += lanes) {
        const glm::uvec3* triangles = &mesh.triangles[cluster.first + done];
        Lanes<glm::uvec3> tail;
        if (cluster.count - done < lanes) {
            tail.fill(triangles[0]);
            std::copy_n(triangles, cluster.count - done, tail.begin());
            triangles = tail.data();
        }
        std::array<Int, 3> index{};
        hn::LoadInterleaved3(ints, reinterpret_cast<const std::int32_t*>(triangles), index[0].v,
                             index[1].v, index[2].v);
        const Vertex a = project(toClip, gather(mesh.positions, index[0]));
        const Vertex b = project(toClip, gather(mesh.positions, index[1]));
        const Vertex c = project(toClip, gather(mesh.positions, index[2]));

        const Int left = min(a.x, min(b.x, c.x));
        const Int top = min(a.y, min(b.y, c.y));
        const Int right = max(a.x, max(b.x, c.x));
        const Int bottom = max(a.y, max(b.y, c.y));
        const PixelBox box = pixelsWithin(left, top, right, bottom, grid.size);
        const Mask inView = a.inView & b.inView & c.inView;
        const Mask ahead = (a.clip.z <= a.w) | (b.clip.z <= b.w) | (c.clip.z <= c.w);
        const Mask live = firstLanes(cluster.count - done) & ahead &
                          ((!inView) | ((box.width | box.height) > -1));
        const Mask small = inView & (max(right - left, bottom - top) < smallSide * subpixels);
        if (any(live & small)) {
            drawSmall(a, b, c, box, live & small, laneNumbers() + firstId, queue);
        }
        if (any(live & !small)) {
            // Copies, so that the common path can keep its vertices in registers.
            const std::array<Vertex, 3> copies{a, b, c};
            binLarge({copies.data(), &copies[1], &copies[2]}, live & !small, firstId, grid, bins);
        }
    }
}

void drawPoints(const MeshData& mesh, const prepare::Cluster& cluster, std::int32_t firstId,
                const glm::mat4& toClip, float pointSize, const Grid& grid, FragmentQueue& queue) {
    for (std::uint32_t done = 0; done < cluster.count; done += lanes) {
        const Int number =
            min(laneNumbers() + static_cast<int>(done), static_cast<int>(cluster.count) - 1);
        const Vertex point =
            project(toClip, gather(mesh.positions, number + static_cast<int>(cluster.first)));
        const Int reach = rounded(pointWidth(pointSize / select(point.inView, point.w, 1.0F)) *
                                  (subpixels / 2.0F));
        const PixelBox box = pixelsWithin(point.x - reach, point.y - reach, point.x + reach - 1,
                                          point.y + reach - 1, grid.size);
        for (int row = 0; any(point.inView & (box.height > row - 1)); ++row) {
            const Mask inRow = point.inView & (box.height > row - 1);
            for (int column = 0; any(inRow & (box.width > column - 1)); ++column) {
                queue.push(inRow & (box.width > column - 1), box.x + column, box.y + row,
                           point.closeness, number + firstId);
            }
        }
    }
}

void drawLarge(const SurfaceJob& job, const LargeTriangle& triangle, const Target& target,
               glm::ivec2 corner) {
    const prepare::Paint& paint =
        job.items[job.entries[(triangle.id - 1) / prepare::clusterSize].item].draw->paint;
    const bool cut = !job.view->cuts.empty();
    const glm::ivec2 low = glm::max(triangle.low, corner) & ~(blockSide - 1);
    const glm::ivec2 high = glm::min(triangle.high, corner + (tileSide - 1));
    // An edge changes by less than 2^29 across a tile, so the clamp keeps its sign everywhere.
    glm::ivec3 start;
    for (int edge = 0; edge < 3; ++edge) {
        start[edge] = static_cast<int>(
            std::clamp<std::int64_t>(triangle.edgeAt(edge, low), -(1 << 30), 1 << 30));
    }
    const glm::vec3 plane(triangle.plane.x, triangle.plane.y,
                          glm::dot(triangle.plane, glm::dvec3(low, 1)));
    // Among few blocks, a guess at which are empty is too often wrong to pay.
    const bool sparse = (high.x - low.x) * (high.y - low.y) > 200;
    for (int part = 0; part < blockPixels; part += lanes) {
        const Int column = columnInBlock(part);
        const Int row = rowInBlock(part);
        const Int edge0 = column * triangle.stepX[0] + row * triangle.stepY[0];
        const Int edge1 = column * triangle.stepX[1] + row * triangle.stepY[1];
        const Int edge2 = column * triangle.stepX[2] + row * triangle.stepY[2];
        for (int y = 0; y <= high.y - low.y; y += blockSide) {
            for (int x = 0; x <= high.x - low.x; x += blockSide) {
                const glm::ivec3 block = start + triangle.stepX * x + triangle.stepY * y;
                Mask live = ((edge0 + block[0]) | (edge1 + block[1]) | (edge2 + block[2])) > -1;
                if (sparse && !any(live)) {
                    continue;
                }
                const int at = target.grid.blockAt(low.x + x, low.y + y) + part;
                const Fragments old = loadFragments(target.keys + at);
                const Real closeness =
                    mulAdd(Real(column + x), plane.x, mulAdd(Real(row + y), plane.y, plane.z));
                const Fragments own{triangle.id, max(closeness, 1e-30F)};
                live &= (own.closeness > old.closeness) |
                        ((own.closeness == old.closeness) & (own.id > old.id));
                if (target.ceiling != nullptr) {
                    live &= own.closeness < load(target.ceiling + at);
                }
                if ((cut || paint.alphaTest) && any(live)) {
                    live =
                        survivors(job, paint, cut,
                                  pixelCenters(column + (low.x + x), row + (low.y + y)), own, live);
                }
                storeFragments(
                    {select(live, own.id, old.id), select(live, own.closeness, old.closeness)},
                    target.keys + at);
            }
        }
    }
}

float furthestIn(const Target& target, glm::ivec2 corner) {
    Real furthest = 2.0F;
    for (int y = corner.y; y < corner.y + occluderSide; y += blockSide) {
        const Key* keys = target.keys + target.grid.blockAt(corner.x, y);
        for (int i = 0; i < occluderSide * blockSide; i += lanes) {
            furthest = min(furthest, loadFragments(keys + i).closeness);
        }
    }
    return hn::GetLane(hn::MinOfLanes(floats, furthest.v));
}

} // namespace

void rasterizeClusters(const SurfaceJob& job, std::span<const ClusterTask> tasks,
                       const Target& target, Bins& bins) {
    // From pixels, whose centres lie at halves, to subpixels.
    constexpr glm::mat4 toSubpixels(subpixels, 0, 0, 0, 0, subpixels, 0, 0, 0, 0, 1, 0,
                                    -subpixels / 2, -subpixels / 2, 0, 1);
    FragmentQueue queue(job, target);
    for (const ClusterTask task : tasks) {
        const SurfaceJob::Item& item = job.items[job.entries[task.cluster].item];
        const MeshData& mesh = *item.draw->mesh->mesh;
        const glm::mat4 toClip = toSubpixels * item.uniforms.toClip;
        const std::int32_t firstId = SurfaceJob::firstIdOf(task.cluster);
        queue.start(item.draw->paint, task.cut);
        if (mesh.isPointCloud()) {
            drawPoints(mesh, *job.clusters[task.cluster], firstId, toClip, item.uniforms.pointSize,
                       target.grid, queue);
        } else {
            drawTriangles(mesh, *job.clusters[task.cluster], firstId, toClip, target.grid, queue,
                          bins);
        }
        queue.flush();
    }
}

void rasterizeTile(const SurfaceJob& job, std::span<Bins> bins, const Target& target,
                   std::size_t tile, prepare::Occluders* occluders) {
    const glm::ivec2 corner = target.grid.cornerOf(tile);
    for (Bins& own : bins) {
        for (const std::uint32_t index : own.tiles[tile]) {
            drawLarge(job, own.triangles[index], target, corner);
        }
        own.tiles[tile].clear();
    }
    for (int y = corner.y; y < corner.y + tileSide && occluders != nullptr; y += occluderSide) {
        for (int x = corner.x; x < corner.x + tileSide; x += occluderSide) {
            occluders->at({x, y}) = furthestIn(target, {x, y});
        }
    }
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(rasterizeClusters);
HWY_EXPORT(rasterizeTile);

void rasterizeClusters(const SurfaceJob& job, std::span<const ClusterTask> tasks,
                       const Target& target, Bins& bins) {
    HWY_DYNAMIC_DISPATCH(rasterizeClusters)(job, tasks, target, bins);
}

void rasterizeTile(const SurfaceJob& job, std::span<Bins> bins, const Target& target,
                   std::size_t tile, prepare::Occluders* occluders) {
    HWY_DYNAMIC_DISPATCH(rasterizeTile)(job, bins, target, tile, occluders);
}

} // namespace lamina::cpu
#endif
