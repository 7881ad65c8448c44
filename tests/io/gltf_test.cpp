#include "io/reader_test.hpp"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <clocale>
#include <format>

namespace lamina::test {
namespace {

/// Builds a file whose every accessor has its own bufferView, with the same index.
class GltfWriter {
public:
    int view(const std::string& bytes, const std::string& accessor = R"("count":0)") {
        const char* comma = count_ == 0 ? "" : ",";
        views_ += std::format(R"({}{{"buffer":0,"byteOffset":{},"byteLength":{}}})", comma,
                              data.size(), bytes.size());
        accessors_ += std::format(R"({}{{"bufferView":{},{}}})", comma, count_, accessor);
        data += bytes + std::string((4 - (bytes.size() % 4)) % 4, '\0');
        return count_++;
    }
    template <class T>
    int accessor(const std::vector<T>& values, const char* type, int component = 5126) {
        return view(bytesOf(values), std::format(R"("count":{},"type":"{}","componentType":{})",
                                                 values.size(), type, component));
    }
    std::string json(const std::string& members, const std::string& buffer = "") const {
        return std::format(
            R"({{"asset":{{"version":"2.0"}},"buffers":[{{{}"byteLength":{}}}],"bufferViews":[{}],"accessors":[{}],{}}})",
            buffer, data.size(), views_, accessors_, members);
    }
    std::string glb(const std::string& members) const {
        const auto word = [](std::size_t value) {
            return bytesOf<std::uint32_t>({static_cast<std::uint32_t>(value)});
        };
        std::string text = json(members);
        text.resize((text.size() + 3) / 4 * 4, ' ');
        return "glTF" + word(2) + word(28 + text.size() + data.size()) + word(text.size()) +
               "JSON" + text + word(data.size()) + std::string("BIN\0", 4) + data;
    }

    std::string data;

private:
    std::string views_;
    std::string accessors_;
    int count_ = 0;
};

/// glTF has one index for all attributes, and v from the top.
std::pair<std::vector<glm::vec3>, std::vector<glm::vec2>> cornersOf(const RandomMesh& mesh,
                                                                    unsigned atlas) {
    std::pair<std::vector<glm::vec3>, std::vector<glm::vec2>> corners;
    for (std::size_t i = 0; i < 3 * mesh.triangles.size(); ++i) {
        if (mesh.atlases[i / 3] == atlas) {
            const glm::vec2 uv = mesh.uvs[mesh.uvCorners[i / 3][static_cast<int>(i % 3)]];
            corners.first.push_back(mesh.positions[mesh.triangles[i / 3][static_cast<int>(i % 3)]]);
            corners.second.emplace_back(uv.x, 1 - uv.y);
        }
    }
    return corners;
}

std::string dracoPacked(std::span<const glm::vec3> positions, std::span<const glm::vec2> uvs) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(static_cast<int>(positions.size() / 3));
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.AddAttribute(draco::GeometryAttribute::TEX_COORD, 2, draco::DT_FLOAT32);
    for (std::uint32_t i = 0; i < positions.size(); i += 3) {
        builder.SetAttributeValuesForFace(0, draco::FaceIndex(i / 3), &positions[i],
                                          &positions[i + 1], &positions[i + 2]);
        builder.SetAttributeValuesForFace(1, draco::FaceIndex(i / 3), &uvs[i], &uvs[i + 1],
                                          &uvs[i + 2]);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return {buffer.data(), buffer.size()};
}

std::string glbFile(const RandomMesh& mesh, bool draco) {
    GltfWriter out;
    std::string lists =
        R"("images":[{"bufferView":0},{"bufferView":1},{"uri":"2.png"}],"textures":[{"source":0},{"source":1},{"source":2}],"materials":[)";
    out.view(pngFile(red));
    out.view(pngFile(green));
    std::string primitives;
    for (unsigned atlas = 0; atlas < 3; ++atlas) {
        lists +=
            std::format(R"({{"pbrMetallicRoughness":{{"baseColorTexture":{{"index":{}}}}}}}{})",
                        atlas, atlas < 2 ? "," : "]");
        const auto [positions, uvs] = cornersOf(mesh, atlas);
        const bool packed = draco && !positions.empty();
        const std::string extension =
            packed
                ? std::format(
                      R"("KHR_draco_mesh_compression":{{"bufferView":{},"attributes":{{"POSITION":0,"TEXCOORD_0":1}}}})",
                      out.view(dracoPacked(positions, uvs)))
                : "";
        const int first = out.accessor(packed ? std::vector<glm::vec3>() : positions, "VEC3");
        out.accessor(packed ? std::vector<glm::vec2>() : uvs, "VEC2");
        primitives += std::format(
            R"({}{{"material":{},"attributes":{{"POSITION":{},"TEXCOORD_0":{}}},"extensions":{{{}}}}})",
            atlas == 0 ? "" : ",", atlas, first, first + 1, extension);
    }
    return out.glb(lists + R"(,"meshes":[{"primitives":[)" + primitives +
                   R"(]}],"nodes":[{"mesh":0}],"scenes":[{"nodes":[0]}])");
}

class Gltf : public ReaderTest {
protected:
    Gltf() {
        writeAtlases();
        out.accessor<glm::vec3>({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, "VEC3");
        out.accessor<std::uint8_t>({0, 1, 2}, "SCALAR", 5121);
        out.accessor<glm::vec2>({{0, 0}, {1, 0}, {0, 1}, {1, 1}}, "VEC2");
        out.accessor<glm::vec3>({{1, 0, 0}, {0.5, 0.5, 0.5}, {0, 0, 1}, {0, 0, 0}}, "VEC3");
    }
    Path file(const std::string& members,
              const std::string& primitive = R"("indices":1,"attributes":{"POSITION":0})") {
        write("my data.bin", out.data);
        return write("m.gltf", out.json(members + R"("meshes":[{"name":"shell","primitives":[{)" +
                                            primitive + "}]}]",
                                        R"("uri":"my%20data.bin",)"));
    }
    Path withMaterial(const std::string& material) {
        return file(
            R"("images":[{"uri":"1.png"}],"samplers":[{"wrapS":33071,"wrapT":33648}],"textures":[{"source":0,"sampler":0}],"materials":[{)" +
                material + "}],",
            R"("indices":1,"material":0,"attributes":{"POSITION":0,"TEXCOORD_0":0,"TEXCOORD_1":2})");
    }
    GltfWriter out;
};

TEST_F(Gltf, RandomTexturedMeshesComeBackPlainAndFromDraco) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        const RandomMesh source(seed, 1 + (seed * seed));
        EXPECT_EQ(faces(write("m.glb", glbFile(source, seed % 2 == 1))), source.faces()) << seed;
        EXPECT_THAT(warnings, IsEmpty());
    }
    expectCutsRefused("m.glb", glbFile(RandomMesh(1, 2), true));
}

TEST_F(Gltf, NodesAndCesiumRtcPlaceNamedObjects) {
    const auto objects = open(file(
        R"("extensions":{"CESIUM_RTC":{"center":[500000,5400000,0]}},"scene":1,"scenes":[{"nodes":[]},{"nodes":[0,2]}],
        "nodes":[{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,7,1],"children":[1]},
                 {"name":"lid","mesh":0,"translation":[1,0,0],"rotation":[0,0,0.70710678,0.70710678],"scale":[2,3,1]},{"mesh":0},{"mesh":0}],)"));
    ASSERT_EQ(objects.size(), 2U);
    EXPECT_EQ(objects[0].name, "lid");
    EXPECT_TRUE(isNear(objects[0].bounds(), {499998, 5400000, 7}, {500001, 5400002, 7}));
    EXPECT_EQ(objects[1].name, "shell");
}

TEST_F(Gltf, UvSetsAndTextureTransformsAreApplied) {
    const Path path = withMaterial(
        R"("pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
        {"texCoord":1,"offset":[0,1],"rotation":1.57079632679,"scale":[0.5,0.5]}}}})");
    // The extension's own example: the lower left quarter of the image, turned by a right angle.
    const std::array<glm::vec2, 3> expected{{{0, 0}, {0, 0.5}, {0.5, 0}}};
    for (std::size_t k = 0; k < 3; ++k) {
        EXPECT_LT(glm::distance(faces(path).at(0).uvs.at(k), expected.at(k)), 1e-6) << k;
    }
    EXPECT_EQ(mesh(path).materials.at(0).colorMap->sampling.wrapU, Wrap::Clamp);
    EXPECT_EQ(mesh(path).materials.at(0).colorMap->sampling.wrapV, Wrap::Mirror);
}

TEST_F(Gltf, AlphaModesUnlitAndLinearColoursAreApplied) {
    const auto material = [&](const std::string& members) {
        return mesh(withMaterial(R"("pbrMetallicRoughness":{"baseColorFactor":[0.5,0,1,0.25]})" +
                                 members))
            .materials.at(0);
    };
    EXPECT_NEAR(material("").color->r, 0.7354, 1e-4);
    EXPECT_EQ(material("").opacity, 1);
    EXPECT_FALSE(material("").useAlpha);
    EXPECT_EQ(material(R"(,"alphaMode":"BLEND")").opacity, 0.25F);
    EXPECT_EQ(material(R"(,"alphaMode":"MASK")").alphaCutoff, 0.5F);
    EXPECT_TRUE(material(R"(,"extensions":{"KHR_materials_unlit":{}})").unlit);
    EXPECT_EQ(material(R"(,"normalTexture":{"index":0,"scale":2})").normalScale, 2);
    EXPECT_THAT(
        faces(file("", R"("indices":1,"attributes":{"POSITION":0,"COLOR_0":3})")).at(0).colors,
        ElementsAre(red, Rgba(188, 188, 188, 255), blue));
}

TEST_F(Gltf, StripsFansPointsSparseAndEmbeddedDataAreRead) {
    EXPECT_EQ(areaOf(faces(file("", R"("mode":5,"attributes":{"POSITION":0})"))), 1);
    EXPECT_EQ(faces(file("", R"("mode":6,"attributes":{"POSITION":0})")).size(), 2U);
    EXPECT_TRUE(mesh(file("", R"("mode":0,"attributes":{"POSITION":0})")).isPointCloud());
    // The bytes (0,0,0), (2,0,0) and (0,3,0), four apart, and then the index 1 and (9,0,0).
    const std::string embedded =
        R"({"asset":{"version":"2.0"},"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],
        "buffers":[{"byteLength":16,"uri":"data:application/octet-stream;base64,AAAAAAIAAAAAAwAAAQkAAA=="}],
        "bufferViews":[{"buffer":0,"byteLength":16,"byteStride":4}],
        "accessors":[{"bufferView":0,"count":3,"type":"VEC3","componentType":5121}]})";
    EXPECT_EQ(areaOf(faces(write("m.gltf", "\xEF\xBB\xBF" + embedded))), 3);
    EXPECT_EQ(areaOf(faces(write("m.gltf", replaced(embedded, "5121}", R"(5121,"sparse":{"count":1,
        "indices":{"bufferView":0,"byteOffset":12,"componentType":5121},"values":{"bufferView":0,"byteOffset":13}}})")))),
              13.5);
    expectCutsRefused("m.gltf", embedded);
}

TEST_F(Gltf, ADecimalCommaLocaleChangesNothing) {
    const Path source =
        write("comma.txt",
              "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    // It warns of the other categories, and so its status says nothing.
    // NOLINTNEXTLINE(bugprone-command-processor): the paths are the test's own
    std::ignore = std::system(std::format("localedef -c -i {} {} 2>/dev/null", source.string(),
                                          (folder / "comma").string())
                                  .c_str());
    setenv("LOCPATH", folder.path().c_str(), 1);
    ASSERT_NE(std::setlocale(LC_NUMERIC, "comma"), nullptr);
    EXPECT_STREQ(std::localeconv()->decimal_point, ",");
    for (const Path& path : {file(R"("nodes":[{"mesh":0,"scale":[1.5,1,1]}],)"),
                             write("m.obj", "v 0 0 0\nv 1.5e0 0 0\nv 0 1 0\nf 1 2 3\n"),
                             write("m.wrl", "#VRML V2.0 utf8\nTransform{translation .75 .5 0 "
                                            "children Shape{geometry Box{size 1.5 1 0}}}"),
                             write("v.nrrd", "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 "
                                             "2\nspacings: 1.5 1 1\nencoding: raw\n\n" +
                                                 eight)}) {
        EXPECT_EQ(bounds(path).high.x, 1.5) << path;
    }
    std::setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
}

TEST_F(Gltf, FaultsNameTheirPlace) {
    const std::string text = folder.read(file(""));
    const auto refusalWith = [&](const char* from, const char* to) {
        return refusal(write("m.gltf", replaced(text, from, to)));
    };
    EXPECT_THAT(refusalWith(R"("count":4)", R"("count":4000000000)"),
                HasSubstr("accessors[0] reaches past the end"));
    EXPECT_THAT(refusalWith(R"("count":4)", R"("count":2)"),
                HasSubstr("meshes[0].primitives[0] is faulty: a face uses vertex 2"));
    EXPECT_THAT(refusalWith(R"("indices":1)", R"("indices":9)"),
                HasSubstr("indices is 9, but there are only 4 accessors"));
    EXPECT_THAT(refusalWith(R"("indices":1)", R"("indices":0)"), HasSubstr("integer component"));
    EXPECT_THAT(refusalWith("my%20data", "https://scans.invalid/a"), HasSubstr("fetches no URLs"));
    EXPECT_THAT(refusal(file(R"("scenes":[{"nodes":[0]}],"nodes":[{"children":[0]}],)")),
                HasSubstr("contain themselves"));
    EXPECT_THAT(refusal(file(R"("extensionsRequired":["EXT_meshopt_compression"],)")),
                HasSubstr("EXT_meshopt_compression"));
}

} // namespace
} // namespace lamina::test
