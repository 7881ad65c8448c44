#include "io/reader_test.hpp"

#include <sys/stat.h>

#include <format>

namespace lamina::test {
namespace {

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n";
const std::string triangle = corners + "f 1/1 2/2 3/3\n";

class Obj : public ReaderTest {
protected:
    /// A triangle whose material has these statements.
    Path model(const std::string& statements) {
        write("m.mtl", "newmtl skin\n" + statements + "\n");
        return write("m.obj", "mtllib m.mtl\nusemtl skin\n" + triangle);
    }
    Material material(const std::string& statements) {
        writeAtlases();
        return mesh(model(statements)).materials.at(0);
    }
};

std::string objText(const RandomMesh& mesh, bool relative) {
    std::string text = "mtllib m.mtl\n";
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const glm::dvec3 p = mesh.positions[i];
        const glm::dvec2 uv = mesh.uvs[i];
        text += std::format("v {} {} {}\nvt {} {}\n", p.x, p.y, p.z, uv.x, uv.y);
    }
    const long base = relative ? -std::ssize(mesh.positions) : 1;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        text += std::format("usemtl m{}\nf", mesh.atlases[i]);
        for (int k = 0; k < 3; ++k) {
            text += std::format(" {}/{}", mesh.triangles[i][k] + base, mesh.uvCorners[i][k] + base);
        }
        text += '\n';
    }
    return text;
}

TEST_F(Obj, RandomMeshesComeBackAlsoFromFilesOfManyChunks) {
    writeAtlases();
    write("m.mtl", "newmtl m2\nmap_Kd 2.png\nnewmtl m0\nmap_Kd 0.png\nnewmtl m1\nmap_Kd 1.png\n");
    for (unsigned seed = 0; seed < 8; ++seed) {
        const RandomMesh source(seed, seed < 2 ? 9000 : 10 * seed);
        EXPECT_EQ(faces(write("m.obj", objText(source, seed % 2 == 1))), source.faces()) << seed;
        EXPECT_THAT(warnings, IsEmpty());
    }
}

TEST_F(Obj, AFaultInALateChunkNamesItsLine) {
    std::string text;
    for (int i = 0; i < 100'000; ++i) {
        text += "v 0.25 0.5 1\n";
    }
    EXPECT_THAT(refusal(write("m.obj", text + "f 1 2 100001\n")),
                HasSubstr("m.obj: line 100001: a face uses vertex 100001"));
}

TEST_F(Obj, UntidyTextGivesTheSameFaces) {
    writeAtlases();
    const auto clean = faces(model("map_Kd 0.png"));
    const std::string obj = folder.read("m.obj");
    const std::string mtl = folder.read("m.mtl");
    const std::vector<std::function<std::string(std::string)>> changes{
        [](const auto& text) { return replaced(text, "\n", "\r\n"); },
        [](const auto& text) { return replaced(text, "\n", "\r"); },
        [](const auto& text) { return replaced(text, "\n", "  \n\n\t"); },
        [](const auto& text) { return replaced(text, " ", "\t"); },
        [](const auto& text) { return "\xEF\xBB\xBF" + text; },
        [](const auto& text) { return "# caf\xE9\n" + text; },
        [](const auto& text) { return text.substr(0, text.size() - 1); }};
    for (const auto& change : changes) {
        write("m.mtl", change(mtl));
        EXPECT_EQ(faces(write("Mod\u00e8le \u9aa8.OBJ", change(obj))), clean) << change(obj);
        EXPECT_THAT(warnings, IsEmpty());
    }
}

TEST_F(Obj, OneFinalZeroIsZBrushsAndManyAreAnUnfinishedCopy) {
    EXPECT_EQ(faces(write("m.obj", triangle + '\0')).size(), 1U);
    EXPECT_THAT(refusal(write("m.obj", triangle + std::string(99, '\0'))), HasSubstr("line 8"));
}

TEST_F(Obj, EverySpellingOfAVertexAndAFaceIsRead) {
    const auto clean = faces(write("a.obj", triangle));
    for (const char* text : {"v 0 0 0\nv +1.0 0 0\nv 0 1000E-3 -0\nf -3 -2 -1\n",
                             "v 0 0 0 1\nv 1. .0 0\nv 0 \\\n 1 0\nf 1 \\\r\n2 3 # a face\n",
                             "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\ns off\nf 1//1 2//1 3//1\n",
                             "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 1\nvt 0 1 0\nf 1/1 2/2 3/1\n"}) {
        EXPECT_EQ(faces(write("b.obj", text)), clean) << text;
    }
}

TEST_F(Obj, ConcavePolygonsCoverOnlyThemselves) {
    const std::string shape = "v 0 0 0\nv 3 0 0\nv 3 1 0\nv 1 1 0\nv 1 3 0\nv 0 3 0\n";
    for (const char* face : {"f 1 2 3 4 5 6\n", "f 3 4 5 6 1 2\n", "f 5 4 3 2 1 6\n"}) {
        EXPECT_DOUBLE_EQ(areaOf(faces(write("m.obj", shape + face))), 5) << face;
    }
    EXPECT_DOUBLE_EQ(areaOf(faces(write("m.obj", shape + "f 2 4 6 1\n"))), 3);
}

TEST_F(Obj, VertexColoursAreSharesOrBytes) {
    for (const char* full : {"1.0", "255"}) {
        const auto text =
            std::format("v 0 0 0 {0} 0 0\nv 1 0 0 0 {0} 0\nv 0 1 0 0 0 {0}\nf 1 2 3\n", full);
        EXPECT_THAT(faces(write("m.obj", text)).at(0).colors, ElementsAre(red, green, blue));
    }
}

TEST_F(Obj, ObjectsAndGroupsKeepTheirNames) {
    const auto objects =
        open(write("m.obj", corners + "o left ear\ng lobe\nf 1 2 3\no nose\nf 1 2 3\nf 3 2 1\n"));
    ASSERT_EQ(objects.size(), 2U);
    EXPECT_EQ(objects[0].name, "left ear");
    EXPECT_EQ(meshOf(objects[0]).parts.at(0).name, "lobe");
    EXPECT_EQ(objects[1].name, "nose");
    EXPECT_EQ(objects[1].provenance.index, 1U);
    EXPECT_EQ(meshOf(objects[1]).triangles.size(), 2U);
}

TEST_F(Obj, SeveralLibrariesAreRead) {
    writeAtlases();
    write("a.mtl", "newmtl a\nmap_Kd 0.png\n");
    write("b.mtl", "newmtl b\nmap_Kd 1.png\n");
    for (const std::string libraries : {"mtllib a.mtl b.mtl\n", "mtllib a.mtl\nmtllib b.mtl\n"}) {
        const auto found = faces(write(
            "m.obj", std::format("{}usemtl a\n{}usemtl b\nf 2/1 1/2 3/3\n", libraries, triangle)));
        EXPECT_EQ(found.at(0).texel, red);
        EXPECT_EQ(found.at(1).texel, green);
    }
}

TEST_F(Obj, ArtecImagesAndGivenTexturesGoToMaterialsInOrderOfFirstUse) {
    write("scan.obj", "usemtl z\n" + triangle + "usemtl a\nf 2/1 1/2 3/3\n");
    const Path first = write("scan_0.jpg", pngFile(red));
    const Path second = write("scan_1.jpg", pngFile(green));
    EXPECT_EQ(faces("scan.obj").at(0).texel, red);
    EXPECT_EQ(faces("scan.obj").at(1).texel, green);
    options.textures = {second, first};
    EXPECT_EQ(faces("scan.obj").at(0).texel, green);
    EXPECT_EQ(faces("scan.obj").at(1).texel, red);
}

TEST_F(Obj, EachUdimTileHasItsOwnImageAndOtherUvsRepeat) {
    const auto secondFace = [&](const std::string& name) {
        model("map_Kd " + name);
        return faces(
                   write("m.obj", folder.read("m.obj") + "vt 1 1\nvt 2 1\nvt 1 2\nf 2/4 1/5 3/6\n"))
            .at(1);
    };
    write("skin.1001.png", pngFile(red));
    write("skin_u1_v1.png", pngFile(red));
    EXPECT_EQ(secondFace("skin.1001.png").texel, red);
    EXPECT_EQ(secondFace("skin.1001.png").uvs[1], glm::vec2(2, 1));
    write("skin.1012.png", pngFile(green));
    write("skin_u2_v2.png", pngFile(green));
    for (const char* name :
         {"skin.1001.png", "skin.<UDIM>.png", "skin_u1_v1.png", "skin_<UVTILE>.png"}) {
        EXPECT_EQ(secondFace(name).texel, green) << name;
        EXPECT_EQ(secondFace(name).uvs[1], glm::vec2(1, 0)) << name;
        EXPECT_EQ(faces("m.obj").at(0).texel, red) << name;
        EXPECT_THAT(warnings, IsEmpty());
    }
}

TEST_F(Obj, VerticesAloneAreAPointCloudUnlessTheFileIsEvidentlyCut) {
    const std::string points = "v 0.00 0.00 0.00 1 0 0.0\nv 1.00 0.00 0.00 0 1 0.0";
    for (const char* ending : {"", "\n", "\np 1 2\n"}) {
        EXPECT_THAT(mesh(write("m.obj", points + ending)).colors.values, ElementsAre(red, green));
        EXPECT_THAT(warnings, IsEmpty());
    }
    write("m.mtl", "newmtl skin\n");
    for (const std::string& cut : {points + "\nv 0.00 1.00 0.", points + "\nvn 0 0 1\n",
                                   "# Faces: 12\n" + points, "mtllib m.mtl\n" + points}) {
        EXPECT_THAT(refusal(write("m.obj", cut)), HasSubstr("cut short")) << cut;
    }
}

TEST_F(Obj, ACutAmongTheFacesIsSeenFromTheUnusedVertices) {
    std::string half;
    for (int i = 0; i < 50; ++i) {
        half += std::format("v {} {} 0\n", i, i % 2);
    }
    half += "f 1 2 50";
    EXPECT_THAT(refusal(write("m.obj", half)), HasSubstr("cut short"));
    EXPECT_THAT(refusal(write("m.obj", "# Faces: 48\n" + half + "\n")), HasSubstr("cut short"));
    EXPECT_EQ(refusal(write("m.obj", half + "\n")), "opened");
}

TEST_F(Obj, MapCoordinatesKeepMillimetres) {
    const auto face = faces(write("m.obj", "v 500000.001 5400000.002 100\nv 500000.002 5400000.002 "
                                           "100\nv 500000.001 5400000.003 100\nf 1 2 3\n"));
    EXPECT_NEAR(face.at(0).positions[1].x, 500000.002, 1e-6);
    EXPECT_NEAR(face.at(0).positions[2].y, 5400000.003, 1e-6);
}

TEST_F(Obj, SlicerRasBecomesLps) {
    EXPECT_TRUE(isNear(bounds(write("m.obj", "# 3D Slicer output. SPACE=RAS\n" + triangle)),
                       {-1, -1, 0}, {0, 0, 0}));
}

TEST_F(Obj, FaultsNameTheLineAndTheCause) {
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "the file is empty"},
             {corners + "f 1 2 4\n", "line 7: a face uses vertex 4"},
             {corners + "f 1/9 2/1 3/1\n", "line 7: a face uses texture coordinate 9"},
             {corners + "f 0 1 2\n", "they count from 1"},
             {corners + "f -1 -2 -4\n", "counts back past the first vertex"},
             {triangle + "v 1 2 3", "cut short"},
             {corners + "f 1 2", "cut short"},
             {corners, "cut short"},
             {"v 0,5 1 2\n", "decimal points"},
             {"v nan 0 0\n" + triangle, "not a finite number"},
             {"\x1B[2J 1\n", R"('\x1b[2J' is not an OBJ statement)"}}) {
        EXPECT_THAT(refusal(write("m.obj", text)), AllOf(HasSubstr("m.obj: "), HasSubstr(cause)));
    }
}

TEST_F(Obj, ALoneTrOfOneIsOpaqueAndDWins) {
    EXPECT_EQ(material("Tr 1").opacity, 1);
    EXPECT_EQ(material("Tr 0.25").opacity, 0.75F);
    EXPECT_EQ(material("d 0.5\nTr 0.9").opacity, 0.5F);
    EXPECT_EQ(material("Tr 0.9\nd 1").opacity, 1);
}

TEST_F(Obj, ACutLibraryIsRefusedButOneWithoutAFinalLineEndIsNot) {
    writeAtlases();
    const std::string library = "newmtl a\nKd 0.5 0.5 0.5\nmap_Kd 0.png\nnewmtl b\nmap_Kd 1.png";
    write("m.obj", "mtllib m.mtl\nusemtl a\n" + triangle + "usemtl b\nf 3/3 2/2 1/1\n");
    for (std::size_t length = 0; length < library.size(); ++length) {
        const std::string start = library.substr(0, length);
        write("m.mtl", start);
        // What ends with a whole statement is a valid file.
        if (!start.ends_with('\n') && !start.ends_with("newmtl b")) {
            EXPECT_THAT(refusal("m.obj"), HasSubstr("m.mtl: ")) << start;
        }
    }
    write("m.mtl", library + "\nKs 0.5 0");
    EXPECT_THAT(refusal("m.obj"), HasSubstr("m.mtl: line 6: the file is cut short"));
    write("m.mtl", library + "\n" + std::string(99, '\0'));
    EXPECT_THAT(refusal("m.obj"), HasSubstr("m.mtl: line 6"));

    write("m.mtl", library);
    EXPECT_EQ(faces("m.obj").at(1).texel, green);
    EXPECT_THAT(warnings, IsEmpty());
    write("m.mtl", replaced(library, "1.png", "gone.png"));
    EXPECT_EQ(refusal("m.obj"), "opened");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'gone.png'")));
    write("m.mtl", "newmtl a\n");
    EXPECT_EQ(refusal("m.obj"), "opened");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("no MTL file defines the material 'b'")));
}

TEST_F(Obj, ALibraryThatEndsInsideAPaddedNumberGivesAWarning) {
    const auto warningsFor = [&](const std::string& lastLine) {
        write("m.mtl", "newmtl skin\nKa 0.200000 0.200000 0.200000\n" + lastLine);
        open(write("m.obj", "mtllib m.mtl\nusemtl skin\n" + triangle));
        return warnings;
    };
    for (const char* cut : {"Kd 0.640000 0.640000 0.64", "Kd 0.640000", "Ns 9"}) {
        EXPECT_THAT(warningsFor(cut), ElementsAre(HasSubstr("m.mtl: it may be cut short"))) << cut;
    }
    for (const char* whole : {"Kd 0.640000 0.640000 0.640000", "illum 2", "d 0.5\n"}) {
        EXPECT_THAT(warningsFor(whole), IsEmpty()) << whole;
    }
}

TEST_F(Obj, KdDoesNotTintAPhoto) {
    for (const std::string kd : {"Kd 0 0 0\n", "Kd 0.6\n", ""}) {
        const Material photo = material(kd + "map_kd 0.png");
        EXPECT_TRUE(photo.colorMap);
        EXPECT_FALSE(photo.color);
    }
    EXPECT_EQ(material("Kd 0.5").color, glm::vec3(0.5F));
}

TEST_F(Obj, MapOptionsStandBeforeOrAfterANameWithSpaces) {
    write("my map.png", pngFile(green));
    for (const char* statement : {"map_Kd -s 2 4 1 -o 0.5 0.25 -clamp on -bm 1 my map.png",
                                  "map_Kd my map.png -s 2 4 -clamp on -o 0.5 0.25 0"}) {
        const Face face = faces(model(statement)).at(0);
        EXPECT_EQ(face.texel, green);
        EXPECT_THAT(face.uvs,
                    ElementsAre(glm::vec2(0.5, 0.25), glm::vec2(2.5, 0.25), glm::vec2(0.5, 4.25)));
        EXPECT_EQ(material(statement).colorMap->sampling.wrapU, Wrap::Clamp);
    }
    EXPECT_EQ(material("map_Kd 0.png").colorMap->sampling.wrapU, Wrap::Repeat);
    EXPECT_TRUE(material("map_Kd 0.png\nmap_d 1.png").alphaMap);
    EXPECT_EQ(material("map_bump -bm 0.5 2.png").normalScale, 0.5F);
}

TEST_F(Obj, SideFilesAreFoundByName) {
    write("Textures/Skin.PNG", pngFile(blue));
    for (const std::string name : {"textures\\skin.png", R"(C:\Users\scan\SKIN.png)", "skin.png",
                                   "/home/other/maps/Skin.PNG", "file:///D:/Skin.png"}) {
        EXPECT_EQ(faces(model("map_Kd " + name)).at(0).texel, blue) << name;
    }
}

TEST_F(Obj, MissingSideFilesAreNamedWithWhereTheyWereSought) {
    EXPECT_EQ(faces(model("map_Kd gone.jpg")).size(), 1U);
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr("'gone.jpg' in or below '" + folder.path().string())));
    EXPECT_EQ(faces(write("x.obj", "mtllib gone.mtl\nusemtl a\n" + triangle)).size(), 1U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("'gone.mtl'")));
}

TEST_F(Obj, SideFilesThatAreNoImagesAreRefused) {
    ASSERT_EQ(mkfifo((folder / "pipe.png").c_str(), 0600), 0);
    write("notes.txt", "private words");
    write("cut.png", pngFile(red).substr(0, 60));
    EXPECT_THAT(refusal(model("map_Kd pipe.png")), HasSubstr("a device or a pipe"));
    EXPECT_THAT(refusal(model("map_Kd https://scans.invalid/a.png")), HasSubstr("fetches no URLs"));
    EXPECT_THAT(refusal(model("map_Kd notes.txt")),
                AllOf(HasSubstr("notes.txt: not an image"), Not(HasSubstr("private"))));
    EXPECT_THAT(refusal(model("map_Kd cut.png")), HasSubstr("cut.png: bad PNG data"));
}

} // namespace
} // namespace lamina::test
