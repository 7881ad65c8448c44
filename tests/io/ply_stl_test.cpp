#include "io/reader_test.hpp"

#include <format>

namespace lamina::test {
namespace {

/// Writes PLY values in one of the three encodings.
struct PlyWriter {
    template <class... T> void record(T... values) {
        const std::endian order = encoding == 2 ? std::endian::big : std::endian::little;
        ((text += encoding == 0 ? std::format("{} ", static_cast<double>(values))
                                : bytesOf<T>({values}, order)),
         ...);
        text += encoding == 0 ? "\n" : "";
    }
    unsigned encoding;
    std::string text;
};

std::string plyFile(const RandomMesh& mesh, unsigned encoding) {
    PlyWriter out{
        encoding,
        std::format(R"(ply
format {} 1.0
comment TextureFile 0.png
comment TextureFile  <this> 1.png 
comment TextureFile 2.png
element camera 1
property list uchar short junk
element vertex {}
property float x
property short quality
property double y
property float32 z
element face {}
property list uchar int vertex_indices
property list uint float texcoord
property int texnumber
end_header
)",
                    std::array{"ascii", "binary_little_endian", "binary_big_endian"}.at(encoding),
                    mesh.positions.size(), mesh.triangles.size())};
    out.record(std::uint8_t{1}, short{7});
    for (const glm::vec3& p : mesh.positions) {
        out.record(p.x, short{-3}, double{p.y}, p.z);
    }
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const glm::uvec3 t = mesh.triangles[i];
        const auto uv = [&](int k) { return mesh.uvs[mesh.uvCorners[i][k]]; };
        out.record(std::uint8_t{3}, t.x, t.y, t.z, 6U, uv(0).x, uv(0).y, uv(1).x, uv(1).y, uv(2).x,
                   uv(2).y, mesh.atlases[i]);
    }
    return out.text;
}

class Ply : public ReaderTest {
protected:
    /// A text file with these lines after x, y and z.
    Path file(int vertices, const std::string& header, const std::string& data) {
        return write("m.ply",
                     std::format("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\n"
                                 "property float y\nproperty float z\n{}end_header\n{}",
                                 vertices, header, data));
    }
    const std::string oneFace = "element face 1\nproperty list uchar int vertex_index\n";
    const std::string square = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n";
};

TEST_F(Ply, RandomTexturedMeshesComeBackInEachEncoding) {
    writeAtlases();
    write("m 1.png", pngFile(green));
    for (unsigned seed = 0; seed < 12; ++seed) {
        const RandomMesh source(seed, seed < 3 ? 8300 : seed);
        EXPECT_EQ(faces(write("m.ply", plyFile(source, seed % 3))), source.faces()) << seed;
        EXPECT_THAT(warnings, IsEmpty());
    }
    expectCutsRefused("m.ply", plyFile(RandomMesh(1, 3), 0), 3);
    expectCutsRefused("m.ply", plyFile(RandomMesh(1, 3), 2));
}

TEST_F(Ply, UntidyTextAndSurplusNumbersGiveTheSameFaces) {
    const auto clean = faces(file(4, oneFace, square + "3 0 1 2\n"));
    const std::string text = folder.read("m.ply");
    for (const std::string& untidy :
         {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n"),
          replaced(text, " ", "\t"), "\xEF\xBB\xBF" + text, text.substr(0, text.size() - 1),
          replaced(text, "end_h", "comment caf\xE9\nobj_info x\nend_h"),
          replaced(text, " 0\n", " 0 9 9\n"), gzipped(text)}) {
        EXPECT_EQ(faces(write("M.PLY", untidy)), clean) << untidy;
    }
}

TEST_F(Ply, BlankLinesAndCommentsAmongManyRecordsAreNotCounted) {
    constexpr int count = 9000;
    for (const std::string stray : {"", "\n", "# 1 2 3\n", " \n"}) {
        std::string data;
        for (int i = 0; i < count; ++i) {
            data += std::format("{}{} 0 {}\n", i % 701 == 700 ? stray : "", i % 200, i);
        }
        const MeshData found = mesh(file(count, oneFace, data + "3 0 1 8999\n"));
        EXPECT_THAT(found.triangles, ElementsAre(glm::uvec3(0, 1, 8999)));
        EXPECT_EQ(found.origin.z + found.positions[8999].z, 8999);
    }
}

TEST_F(Ply, StripsAndConcavePolygonsAreCut) {
    EXPECT_EQ(areaOf(faces(file(4, "element tristrips 1\nproperty list int int vertex_indices\n",
                                square + "8 0 1 2 3 -1 0 1 2\n"))),
              1.5);
    EXPECT_EQ(areaOf(faces(file(4, oneFace, "4 0 0\n1 1 0\n0 4 0\n0 0 0\n4 0 1 2 3\n"))), 4);
}

TEST_F(Ply, VertexUvsHaveManyNamesAndTheirOwnTextureNumbers) {
    writeAtlases();
    for (const auto& [u, v] : {std::pair("u", "v"), {"s", "t"}, {"texture_u", "texture_v"}}) {
        const Face face =
            faces(file(3,
                       std::format("property float {}\nproperty float {}\nproperty int texnumber\n"
                                   "comment TextureFile 0.png\ncomment TextureFile 2.png\n{}",
                                   u, v, oneFace),
                       "0 0 0 0 0 1\n1 0 0 .5 0 1\n0 1 0 0 .25 1\n3 0 1 2\n"))
                .at(0);
        EXPECT_EQ(face.texel, blue);
        EXPECT_THAT(face.uvs, ElementsAre(glm::vec2(0), glm::vec2(0.5, 0), glm::vec2(0, 0.25)));
    }
}

TEST_F(Ply, ArtecTextureElementsAreRead) {
    write("m_0.png", pngFile(red));
    write("m_1.png", pngFile(green));
    const auto found = faces(file(
        4,
        replaced(oneFace, "1", "2") + "element multi_texture_vertex 2\nproperty uchar tx\nproperty "
                                      "float u\nproperty float v\n"
                                      "element multi_texture_face 2\nproperty uchar tx\nproperty "
                                      "uint tn\nproperty list uchar int texture_vertex_indices\n",
        square + "3 0 1 2\n3 1 3 2\n0 0 0\n1 .5 .25\n0 1 3 0 0 0\n1 0 3 1 1 1\n"));
    EXPECT_EQ(found.at(0).texel, green);
    EXPECT_EQ(found.at(0).uvs[0], glm::vec2(0.5, 0.75));
    EXPECT_EQ(found.at(1).texel, red);
}

TEST_F(Ply, ColoursAreBytesWordsOrFloatsOnVerticesOrFaces) {
    for (const auto& [type, full] :
         {std::pair("uchar", 255), {"float", 1}, {"float", 255}, {"ushort", 65535}}) {
        const auto channels = std::format(
            "property {0} red\nproperty {0} green\nproperty {0} blue\nproperty {0} alpha\n", type);
        const auto data =
            std::format("0 0 0 {0} 0 0 0\n1 0 0 0 {0} 0 0\n0 1 0 0 0 {0} 0\n3 0 1 2\n", full);
        EXPECT_THAT(faces(file(3, channels + oneFace, data)).at(0).colors,
                    ElementsAre(red, green, blue));
        EXPECT_THAT(
            faces(file(4, oneFace + channels, square + std::format("3 0 1 2 0 {0} 0 {0}\n", full)))
                .at(0)
                .colors,
            ElementsAre(green, green, green));
    }
}

TEST_F(Ply, WithoutFacesItIsACloudOfTheMeasuredPoints) {
    const MeshData cloud = mesh(file(
        3,
        "property float nx\nproperty float ny\nproperty float nz\n" + replaced(oneFace, "1", "0"),
        "500000.001 0 0 1 0 0\nnan nan nan 0 1 0\n500000.002 0 0 0 0 1\n"));
    EXPECT_TRUE(cloud.isPointCloud());
    EXPECT_THAT(cloud.normals.values, ElementsAre(glm::vec3(1, 0, 0), glm::vec3(0, 0, 1)));
    EXPECT_NEAR(cloud.origin.x + cloud.positions[1].x, 500000.002, 1e-6);
}

TEST_F(Ply, SlicerRasBecomesLps) {
    EXPECT_TRUE(isNear(bounds(file(4, "comment SPACE=RAS\n", square)), {-1, -1, 0}, {0, 0, 0}));
}

TEST_F(Ply, FaultsNameTheLineAndTheCause) {
    EXPECT_THAT(refusal(file(4, oneFace, square + "3 0 1 4\n")),
                HasSubstr("line 14: a face uses vertex 4"));
    EXPECT_THAT(refusal(file(2, "", "0 0\n1 1 1\n")), HasSubstr("line 8: a number is missing"));
    EXPECT_THAT(refusal(file(1, "", "0,5 0 0\n")), HasSubstr("decimal point"));
    EXPECT_THAT(refusal(file(2'000'000'000, "", square)),
                HasSubstr("holds 4 of the 2000000000 'vertex'"));
    EXPECT_THAT(refusal(file(4, "property half w\n", square)),
                HasSubstr("line 7: 'property half w'"));
}

std::string binaryStl(const RandomMesh& mesh, std::string title, std::uint16_t attribute = 0) {
    title.resize(80, ' ');
    std::string file =
        title + bytesOf<std::uint32_t>({static_cast<std::uint32_t>(mesh.triangles.size())});
    for (const glm::uvec3& t : mesh.triangles) {
        file += bytesOf<glm::vec3>(
            {glm::vec3(0), mesh.positions[t.x], mesh.positions[t.y], mesh.positions[t.z]});
        file += bytesOf<std::uint16_t>({attribute});
    }
    return file;
}

std::string textStl(const RandomMesh& mesh, const std::string& name) {
    std::string text = "solid " + name + "\n";
    for (const glm::uvec3& t : mesh.triangles) {
        text += " facet normal nan -1.#IND 0\n  outer loop\n";
        for (int k = 0; k < 3; ++k) {
            const glm::dvec3 p = mesh.positions[t[k]];
            text += std::format("   vertex {} {:.9e} {}\n", p.x, p.y, p.z);
        }
        text += "  endloop\n endfacet\n";
    }
    return text + "endsolid\n";
}

using Stl = ReaderTest;

TEST_F(Stl, RandomMeshesComeBackWhateverTheTitleSays) {
    for (unsigned seed = 0; seed < 6; ++seed) {
        const RandomMesh source(seed, seed == 0 ? 7000 : seed);
        EXPECT_EQ(faces(write("m.stl", binaryStl(source, "solid part"))), source.faces(false));
        EXPECT_EQ(faces(write("m.stl", textStl(source, "part"))), source.faces(false));
    }
    EXPECT_EQ(open("m.stl").at(0).up, glm::dvec3(0, 0, 1));
    expectCutsRefused("m.stl", binaryStl(RandomMesh(1, 3), "solid part"));
    expectCutsRefused("m.stl", textStl(RandomMesh(1, 2), "part"), 1);
}

TEST_F(Stl, UntidyTextGivesTheSameFaces) {
    const RandomMesh source(1, 2);
    const std::string text = textStl(source, "caf\xE9");
    for (const std::string& untidy :
         {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n"),
          replaced(text, " ", "\t"), "\xEF\xBB\xBF" + text, replaced(text, "vertex", "VERTEX")}) {
        EXPECT_EQ(faces(write("M.STL", untidy)), source.faces(false)) << untidy;
    }
}

TEST_F(Stl, EachSolidIsANamedObject) {
    const auto objects = open(write("m.stl", textStl(RandomMesh(1, 2), "upper jaw") +
                                                 textStl(RandomMesh(2, 3), "lower\x1B")));
    ASSERT_EQ(objects.size(), 2U);
    EXPECT_EQ(objects[0].name, "upper jaw");
    EXPECT_EQ(objects[1].name, "lower\\x1b");
    EXPECT_EQ(facesOf({objects[1]}), RandomMesh(2, 3).faces(false));
}

TEST_F(Stl, FaceColoursFollowMaterialiseOrVisCam) {
    const RandomMesh source(1, 1);
    EXPECT_EQ(faces(write("m.stl", binaryStl(source, "COLOR=\1\1\1\1", 31))).at(0).colors[0], red);
    EXPECT_EQ(faces(write("m.stl", binaryStl(source, "", 0x8000 + 31))).at(0).colors[0], blue);
    EXPECT_THAT(mesh(write("m.stl", binaryStl(source, "", 0x2020))).colors.values, IsEmpty());
    EXPECT_EQ(mesh(write("m.stl", binaryStl(source, "COLOR=\xFF\xFF\xFF\1", 0x8000)))
                  .materials.at(0)
                  .color,
              glm::vec3(1));
}

TEST_F(Stl, SlicerRasBecomesLps) {
    const RandomMesh source(1, 1);
    const glm::dvec3 lps =
        glm::dvec3(source.positions[source.triangles[0].x]) * glm::dvec3(-1, -1, 1);
    EXPECT_EQ(
        faces(write("m.stl", binaryStl(source, "3D Slicer output. SPACE=RAS"))).at(0).positions[0],
        lps);
    EXPECT_EQ(
        faces(write("m.stl", textStl(source, "3D Slicer output. SPACE=RAS"))).at(0).positions[0],
        lps);
}

} // namespace
} // namespace lamina::test
