#include "io/reader_test.hpp"

#include "base/text.hpp"
#include "scene/voxels.hpp"

#include <lamina/error.hpp>

#include <glm/geometric.hpp>
#include <png.h>
#define ZLIB_CONST
#include <zlib.h>

#include <format>

namespace lamina::test {
namespace {

constexpr std::array atlasColors{red, green, blue};

Face faceOf(const Object& object, const Material& material, std::size_t index) {
    const MeshData& mesh = meshOf(object);
    Face face;
    for (int k = 0; k < 3; ++k) {
        const glm::dvec3 position = mesh.positions[mesh.triangles[index][k]];
        face.positions.at(k) = object.transform * glm::dvec4(position + mesh.origin, 1);
        if (const auto& map = material.colorMap) {
            const auto& uvs = mesh.uvSets.at(map->sampling.uvSet);
            face.uvs.at(k) =
                map->sampling.uvTransform * glm::vec3(uvs.values[mesh.cornersOf(uvs)[index][k]], 1);
            face.texel = map->image.decode(0).picture.pixels[0];
        } else if (!mesh.colors.values.empty()) {
            face.colors.at(k) = mesh.colors.values[mesh.cornersOf(mesh.colors)[index][k]];
        }
    }
    return face;
}

std::string hex(Rgba color) {
    return std::format("{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a);
}

std::string deflated(std::string_view data, int windowBits, int level) {
    z_stream stream{};
    deflateInit2(&stream, level, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, data.size()), '\0');
    stream.next_in = reinterpret_cast<const Bytef*>(data.data());
    stream.avail_in = static_cast<uInt>(data.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

/// `make fuzz` starts from the small files that the tests write.
void keepAsFuzzSeed(const Path& file) {
    const char* corpus = std::getenv("LAMINA_FUZZ_CORPUS");
    std::error_code error;
    if (corpus != nullptr && file.has_extension() && file_size(file, error) < 8192) {
        static int count = 0;
        const Path target = corpus / Path(file.extension().string().substr(1));
        create_directories(target);
        copy_file(file, target / std::format("test-{}", count++), error);
        if (file.extension() == ".png" || file.extension() == ".mtl") {
            create_directories(corpus / Path("side"));
            copy_file(file, corpus / Path("side") / file.filename(), error);
        }
    }
}

} // namespace

std::ostream& operator<<(std::ostream& out, const Face& face) {
    for (int k = 0; k < 3; ++k) {
        const glm::dvec3 p = face.positions.at(k);
        out << std::format("({} {} {} uv {} {} #{}) ", p.x, p.y, p.z, face.uvs.at(k).x,
                           face.uvs.at(k).y, hex(face.colors.at(k)));
    }
    return out << std::format("texel #{}", hex(face.texel));
}

std::vector<Face> sorted(std::vector<Face> faces) {
    std::ranges::stable_sort(faces, [](const Face& a, const Face& b) {
        const double* x = &a.positions[0].x;
        const double* y = &b.positions[0].x;
        int i = 0;
        while (i < 8 && x[i] == y[i]) {
            ++i;
        }
        return x[i] < y[i];
    });
    return faces;
}

const MeshData& meshOf(const Object& object) {
    return *std::get<Surface>(object.content).mesh;
}

std::vector<Face> facesOf(const std::vector<Object>& objects) {
    std::vector<Face> faces;
    for (const Object& object : objects) {
        const MeshData& mesh = meshOf(object);
        for (const Part& part : mesh.parts) {
            for (std::size_t i = 0; i < part.count && !mesh.isPointCloud(); ++i) {
                faces.push_back(faceOf(object, mesh.materials[part.material], part.first + i));
            }
        }
    }
    return sorted(std::move(faces));
}

double areaOf(const std::vector<Face>& faces) {
    double area = 0;
    for (const Face& face : faces) {
        const auto& [a, b, c] = face.positions;
        area += glm::length(glm::cross(b - a, c - a)) / 2;
    }
    return area;
}

std::vector<double> valuesOf(const Volume& volume) {
    std::vector<double> values(volume->voxelCount());
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = (storedValue(*volume, i) * volume->slope) + volume->intercept;
    }
    return values;
}

testing::AssertionResult isPlaced(const Volume& volume, const std::array<double, 12>& expected) {
    bool same = true;
    std::string found;
    for (int i = 0; i < 12; ++i) {
        const double value = volume->indexToWorld[i / 3][i % 3];
        same = same && std::abs(value - expected.at(i)) <= 1e-9 + (1e-5 * std::abs(value));
        found += std::format(" {}", value);
    }
    return testing::AssertionResult(same) << "it is placed at" << found;
}

testing::AssertionResult isNear(const Box& box, glm::dvec3 low, glm::dvec3 high) {
    return testing::AssertionResult(glm::distance(box.low, low) + glm::distance(box.high, high) <
                                    1e-4)
           << std::format("the box is {} {} {} to {} {} {}", box.low.x, box.low.y, box.low.z,
                          box.high.x, box.high.y, box.high.z);
}

RandomMesh::RandomMesh(unsigned seed, std::size_t triangleCount) {
    std::mt19937 random(seed);
    const auto below = [&](std::size_t end) {
        return std::uniform_int_distribution<unsigned>(0, end - 1)(random);
    };
    const auto share = [&] { return static_cast<float>(below(1024)) / 1024; };
    const auto three = [](const auto& next) {
        return glm::vec<3, decltype(next())>{next(), next(), next()};
    };
    const std::size_t count = (3 * triangleCount) + 30;
    for (std::size_t i = 0; i < count; ++i) {
        positions.push_back(three(share) * 128.0F - 64.0F);
        uvs.emplace_back(three(share));
    }
    for (std::size_t i = 0; i < triangleCount; ++i) {
        triangles.push_back(three([&] { return below(count); }));
        uvCorners.push_back(three([&] { return below(count); }));
        atlases.push_back(i == 0 || below(4) == 0 ? below(3) : atlases.back());
    }
}

std::vector<Face> RandomMesh::faces(bool textured) const {
    std::vector<Face> result(triangles.size());
    for (std::size_t i = 0; i < result.size(); ++i) {
        for (int k = 0; k < 3; ++k) {
            result[i].positions.at(k) = positions[triangles[i][k]];
            result[i].uvs.at(k) = textured ? uvs[uvCorners[i][k]] : glm::vec2(0);
        }
        result[i].texel = textured ? atlasColors.at(atlases[i]) : Rgba(0);
    }
    return sorted(result);
}

RandomVolume::RandomVolume(unsigned seed) : size(0), type(static_cast<VoxelType>(seed % 8)) {
    std::mt19937 random(seed);
    size = {2 + (random() % 19), 2 + (random() % 13), 2 + (random() % 7)};
    values.resize(VolumeData{.size = size}.voxelCount());
    visitVoxels({.type = type}, [&](auto voxels) {
        for (double& value : values) {
            value = static_cast<decltype(voxels)::Value>(static_cast<std::int32_t>(random()));
        }
    });
}

std::string RandomVolume::bytes(std::endian order) const {
    return visitVoxels({.type = type}, [&](auto voxels) {
        using Value = decltype(voxels)::Value;
        return bytesOf(std::vector<Value>(values.begin(), values.end()), order);
    });
}

std::string RandomVolume::text() const {
    const auto spelt = [](double value) { return std::format("{:.17g}", value); };
    return join(values | std::views::transform(spelt), " ") + "\n";
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_THAT(text, HasSubstr(std::string(from)));
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string gzipped(std::string_view data, int level) {
    return deflated(data, MAX_WBITS + 16, level);
}

std::string zlibPacked(std::string_view data) {
    return deflated(data, MAX_WBITS, 6);
}

std::string pngFile(glm::ivec2 size, unsigned format, const void* pixels,
                    const std::vector<Rgba>& palette) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = size.x;
    image.height = size.y;
    image.format = format;
    image.colormap_entries = static_cast<png_uint_32>(palette.size());
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string file(length, '\0');
    EXPECT_TRUE(
        png_image_write_to_memory(&image, file.data(), &length, 0, pixels, 0, palette.data()));
    return file.substr(0, length);
}

std::string pngFile(Rgba color) {
    return pngFile({1, 1}, PNG_FORMAT_RGBA, &color);
}

Path ReaderTest::write(const Path& name, std::string_view contents) {
    Path file = folder.write(name, contents);
    keepAsFuzzSeed(file);
    return file;
}

void ReaderTest::writeAtlases() {
    for (std::size_t i = 0; i < atlasColors.size(); ++i) {
        write(std::format("{}.png", i), pngFile(atlasColors.at(i)));
    }
}

std::vector<Object> ReaderTest::open(const Path& name) {
    warnings.clear();
    return loadObjects(folder / name, options,
                       {.onWarning = [&](const std::string& line) { warnings.push_back(line); }});
}

std::string ReaderTest::refusal(const Path& name) {
    try {
        open(name);
    } catch (const Error& error) {
        return error.what();
    }
    return "opened";
}

void ReaderTest::expectCutsRefused(const Path& name, std::string_view contents, std::size_t slack) {
    ASSERT_EQ(refusal(write(name, contents)), "opened");
    const std::size_t end = contents.size() - slack;
    for (std::size_t length = 0; length < end; length += 1 + ((end - length) / 100)) {
        ASSERT_THAT(refusal(folder.write(name, contents.substr(0, length))),
                    HasSubstr(name.filename().string()))
            << "cut to " << length << " of " << contents.size() << " bytes";
    }
}

} // namespace lamina::test
