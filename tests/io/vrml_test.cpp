#include "io/reader_test.hpp"

#include <glm/geometric.hpp>

#include <format>
#include <numbers>

namespace lamina::test {
namespace {

const std::string faceFields = "coord Coordinate{point[0 0 0,1 0 0,0 1 0]}coordIndex[0 1 2]";
const std::string shape = "Shape{geometry IndexedFaceSet{" + faceFields + "}}";

class Vrml : public ReaderTest {
protected:
    Path file(const std::string& nodes, const Path& name = "m.wrl") {
        return write(name, "#VRML V2.0 utf8\n" + nodes);
    }
};

/// One line, as Artec writes it.
std::string shapesOf(const RandomMesh& mesh) {
    std::string points;
    std::string uvs;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::dvec3 p = mesh.positions[i];
        points += std::format("{} {} {}, ", p.x, p.y, p.z);
        uvs += std::format("{} {},", double{mesh.uvs[i].x}, double{mesh.uvs[i].y});
    }
    std::string text;
    for (unsigned atlas = 0; atlas < 3; ++atlas) {
        const auto indices = [&](const std::vector<glm::uvec3>& triangles) {
            std::string list;
            for (std::size_t i = 0; i < triangles.size(); ++i) {
                const glm::uvec3 t = triangles[i];
                list += mesh.atlases[i] == atlas ? std::format("{} {} {} -1,", t.x, t.y, t.z) : "";
            }
            return list;
        };
        text += std::format(
            R"(Shape{{appearance Appearance{{texture ImageTexture{{url"{}.png"}}}}geometry IndexedFaceSet{{coord {} texCoord {} coordIndex[{}]texCoordIndex[{}]}}}})",
            atlas, atlas == 0 ? "DEF P-1 Coordinate{point[" + points + "]}" : "USE P-1",
            atlas == 0 ? "DEF T TextureCoordinate{point[" + uvs + "]}" : "USE T",
            indices(mesh.triangles), indices(mesh.uvCorners));
    }
    return text;
}

TEST_F(Vrml, RandomTexturedMeshesComeBackFromOneLineAndFromGzip) {
    writeAtlases();
    for (unsigned seed = 0; seed < 6; ++seed) {
        const RandomMesh source(seed, seed == 0 ? 9000 : 3 * seed);
        EXPECT_EQ(faces(file(shapesOf(source))), source.faces()) << seed;
        EXPECT_THAT(warnings, IsEmpty());
    }
    EXPECT_EQ(faces(write("packed.WRL", gzipped(folder.read("m.wrl")))), faces("m.wrl"));
    expectCutsRefused("m.wrl", "#VRML V2.0 utf8\nGroup{children[" + shape + shape + "]}");
    expectCutsRefused("m.wrz", gzipped(folder.read(file(shape))));
}

TEST_F(Vrml, CommentsAndUntidyTextGiveTheSameFaces) {
    const auto clean = faces(file(shape));
    const std::string text = "#VRML V2.0 utf8\n" + replaced(shape, ",", " # [caf\xE9] }\n\t");
    for (const std::string& untidy :
         {text, replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), "\xEF\xBB\xBF" + text,
          replaced(text, "[0 1 2]", "[ +0, 0x1, 2, -1, ]")}) {
        EXPECT_EQ(faces(write("m.wrl", untidy)), clean) << untidy;
    }
}

TEST_F(Vrml, NestedTransformsPlaceNamedParts) {
    const auto objects = open(
        file("DEF Arm Transform{translation 10 0 0 children Transform{rotation 0 0 1 1.5707963 "
             "center 1 0 0 scale 2 3 1 children[DEF Part " +
             shape +
             "]}}"
             "Transform{scale 1 2 1 scaleOrientation 0 0 1 1.5707963 children USE Part}"));
    ASSERT_EQ(objects.size(), 2U);
    EXPECT_EQ(objects[0].name, "Part");
    EXPECT_TRUE(isNear(objects[0].bounds(), {8, -2, 0}, {11, 0, 0}));
    EXPECT_TRUE(isNear(objects[1].bounds(), {0, 0, 0}, {2, 1, 0}));
}

TEST_F(Vrml, InlineLodSwitchAndProtoChooseWhatIsDrawn) {
    writeAtlases();
    file(
        replaced(
            shape, "Shape{",
            R"(Shape{appearance Appearance{texture ImageTexture{url["http://scans.invalid/a" "../2.png"]}})"),
        "parts/a b.wrl");
    EXPECT_EQ(faces(file(R"(Inline{url "parts/a%20b.wrl"})")).at(0).texel, blue);
    EXPECT_EQ(faces(file("LOD{range 5 level[" + shape + "Shape{geometry Box{}}]}")).size(), 1U);
    EXPECT_EQ(faces(file("Switch{choice Shape{geometry Box{}}} Switch{whichChoice 1 "
                         "choice[Shape{geometry Box{}}" +
                         shape + "]}"))
                  .size(),
              1U);
    EXPECT_TRUE(isNear(
        bounds(file(
            "PROTO Put[field SFVec3f at 0 0 5 eventIn SFBool on]{Transform{translation IS at "
            "children " +
            shape +
            R"(}} Put{} Put{at 3 0 0} DEF S Script{field SFNode me USE S url "a}\"{"} ROUTE S.a TO S.b)")),
        {0, 0, 0}, {4, 1, 5}));
    EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Vrml, PrimitiveSolidsHaveTheirAreaAndFaceOutwards) {
    using std::numbers::pi;
    for (const auto& [solid, area] : {std::pair("Box{size 1 2 3}", 22.0),
                                      {"Sphere{radius 2}", 16 * pi},
                                      {"Cylinder{height 3}", 8 * pi},
                                      {"Cylinder{top FALSE}", 5 * pi},
                                      {"Cone{bottomRadius 3 height 4}", 24 * pi}}) {
        const auto found = faces(file(std::format("Shape{{geometry {}}}", solid)));
        EXPECT_NEAR(areaOf(found), area, 0.01 * area) << solid;
        EXPECT_TRUE(std::ranges::all_of(found, [](const Face& face) {
            return glm::dot(face.positions[0], glm::cross(face.positions[1], face.positions[2])) >
                   0;
        })) << solid;
    }
}

TEST_F(Vrml, ColoursBelongToVerticesFacesOrTheMaterial) {
    const auto colorsWith = [&](const std::string& fields) {
        return faces(file("Shape{geometry IndexedFaceSet{color Color{color[1 0 0,0 1 0,0 0 1]}" +
                          faceFields + fields + "}}"))
            .at(0)
            .colors;
    };
    EXPECT_THAT(colorsWith(""), ElementsAre(red, green, blue));
    EXPECT_THAT(colorsWith("colorIndex[2 2 0 -1]"), ElementsAre(blue, blue, red));
    EXPECT_THAT(colorsWith("colorPerVertex FALSE colorIndex 1"), ElementsAre(green, green, green));
    const MeshData cloud = mesh(
        file("Shape{appearance Appearance{material Material{diffuseColor 1 .5 0 transparency .25}}"
             "geometry PointSet{coord Coordinate{point[0 0 0 1 1 1]}}}"));
    EXPECT_TRUE(cloud.isPointCloud());
    EXPECT_EQ(cloud.materials.at(0).color, glm::vec3(1, 0.5, 0));
    EXPECT_EQ(cloud.materials.at(0).opacity, 0.75F);
}

TEST_F(Vrml, DefaultUvsPixelTexturesAndTextureTransformsFollowTheStandard) {
    const Face face =
        faces(file(replaced(
                  shape, "Shape{",
                  "Shape{appearance Appearance{texture PixelTexture{image 1 2 3 0xFF0000 0x00FF00}"
                  "textureTransform TextureTransform{translation 1 0 scale 2 3}}")))
            .at(0);
    EXPECT_EQ(face.texel, green);
    EXPECT_THAT(face.uvs, ElementsAre(glm::vec2(2, 0), glm::vec2(4, 0), glm::vec2(2, 3)));
}

TEST_F(Vrml, AWarningNamesWhatWouldHaveBeenDrawn) {
    open(file(
        shape +
        R"(Shape{geometry Text{string "a"}} Shape{geometry Extrusion{}} Viewpoint{} PointLight{} Inline{url "gone.wrl"})"));
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr("'gone.wrl'"), testing::EndsWith("draw: Extrusion, Text")));
}

TEST_F(Vrml, FaultsLoopsAndBombsAreRefused) {
    EXPECT_THAT(refusal(file("\n" + replaced(shape, "1 2]", "1 3]"))),
                HasSubstr("line 3: IndexedFaceSet: face 0 uses vertex 3"));
    EXPECT_THAT(refusal(file(replaced(shape, "0 1 0]", "0 1]"))), HasSubstr("groups of 3"));
    EXPECT_THAT(refusal(write("m.wrl", "#VRML V1.0 ascii\n")), HasSubstr("VRML 1.0"));
    EXPECT_THAT(refusal(file(R"(Inline{url "http://scans.invalid/a.wrl"})")),
                HasSubstr("fetches no URLs"));
    file(R"(Inline{url "m.wrl"})", "other.wrl");
    EXPECT_THAT(refusal(file(R"(Inline{url "other.wrl"})")), HasSubstr("includes itself"));
    EXPECT_THAT(refusal(file("PROTO A[]{A{}} A{}")), HasSubstr("nested more than 200"));

    std::string deep;
    std::string doubling = "DEF N0 " + shape;
    for (int i = 1; i < 300; ++i) {
        deep += "Group{children ";
        doubling += i < 60
                        ? std::format("DEF N{} Group{{children[USE N{} USE N{}]}}", i, i - 1, i - 1)
                        : "";
    }
    EXPECT_THAT(refusal(file(deep)), HasSubstr("nested more than 200"));
    // Written past the fuzzer's seeds, since its mutants would be slow too.
    EXPECT_THAT(refusal(folder.write("m.wrl", "#VRML V2.0 utf8\n" + doubling)),
                HasSubstr("limit of 250000 objects"));
}

} // namespace
} // namespace lamina::test
