#include "render/scenes.hpp"
#include "support/folder.hpp"

#include <gmock/gmock.h>

namespace lamina::test {
namespace {

using testing::HasSubstr;

class SceneFiles : public testing::Test {
protected:
    SceneFiles() {
        folder.write("data/two.obj",
                     "mtllib two.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 "
                     "1\nvt 0 1\n"
                     "o lower\nusemtl b\nf 1/1 2/2 3/3\no upper\nusemtl a\nf 1/1 3/3 4/4\n");
        folder.write("data/two.mtl",
                     "newmtl a\nmap_Kd atlas_0.png\nnewmtl b\nmap_Kd atlas_1.png\n");
        const auto save = [&](const char* name, const Image& image) {
            savePicture(image.decode(0).picture, folder / "data" / name);
        };
        save("atlas_0.png", flatImage({200, 0, 0, 255}));
        save("atlas_1.png", flatImage({0, 200, 0, 255}));
        save("marks_0.png", flatImage({0, 0, 50, 255}));
        save("marks_1.png", flatImage({0, 0, 150, 255}));
        std::mt19937 random(8);
        save("noise.png", noiseImage({8, 8}, random));
        std::string voxels;
        for (int i = 0; i < 27; ++i) {
            voxels += static_cast<char>(9 * i);
        }
        folder.write("data/block.raw", voxels);
        folder.write("data/look.vp",
                     "1\n0\n1\n0\n0\n1\n4 0 0 255 0.5\n4 0 1 255 1\n8 0 1 0 0 255 0 0 1\n");
    }

    Scene open(const std::string& text, const OptionValues& options = {}) const {
        return loadScene({folder.write("scene.lamina.json", text)}, options);
    }

    std::string refusal(const std::string& text, const OptionValues& options = {}) const {
        try {
            open(text, options);
        } catch (const Error& error) {
            return error.what();
        }
        return "it opened";
    }

    static std::string withObject(const std::string& keys) {
        return R"({"lamina": 1, "objects": [{"file": "data/two.obj", )" + keys + "}]}";
    }

    Folder folder;
};

// Every key, so that the round trip covers them all.
constexpr const char* everything = R"({"lamina": 1,
 "objects": [
  {"file": "data/two.obj", "index": 0, "name": "floor", "color": [0.9, 0.8, 1, 1], "lighting": "on", "wireframe": true,
   "transform": [[1, 0.1, 0, 0], [0, 1, 0, 0.2], [0, 0, 1, 0.5], [0, 0, 0, 1]], "opacity": 0.9,
   "layers": [
    {"mode": "replace"},
    {"image": "data/marks_{n}.png", "mode": "add"},
    {"image": "data/noise.png", "uv": 0, "uv_transform": [[2, 0, 0.1], [0, 3, 0]], "wrap": ["mirror", "clamp"], "filter": "nearest", "mode": "blend", "constant": [0.1, 0.2, 0.3, 0.4]},
    {"volume": "data/block.raw", "tf": "hot", "window": [0, 400], "alpha_threshold": 0.1, "mode": "decal"},
    {"image": "data/noise.png", "as": "alpha", "project": {"origin": [0, -1, 0], "u": [1, 0, 0], "v": [0, 1, 0]},
     "rgb": {"op": "interpolate", "args": ["1-previous", "previous", "texture.alpha"], "scale": 2}, "alpha": {"op": "replace", "args": ["primary"]}},
    {"image": "data/noise.png", "mode": "decal", "wrap": "repeat", "project": {"position": [0, 0, 3], "focal_point": [0, 0, 0], "view_up": [1, 0, 0], "view_angle": 9}}]},
  {"file": "data/two.obj", "index": 1, "textures": ["data/noise.png", "data/noise.png"], "blend": ["constant_color", "one"], "blend_color": [1, 0.5, 0, 1], "alpha_test": 0.3},
  {"file": "data/two.obj", "visible": false, "no_textures": true},
  {"file": "data/block.raw", "raw_size": [3, 3, 3], "raw_type": "uint8", "raw_endian": "big", "raw_offset": 0, "spacing": [0.5, 0.4, 0.3],
   "orientation": "RAS", "series": 0, "time": 0, "tf": "data/look.vp", "slice_plane": [[1, 0, 0, -0.5]]},
  {"file": "data/block.raw", "raw_size": [3, 3, 3], "spacing": [0.3, 0.3, 0.3], "mode": "iso", "iso_value": 100,
   "tf": {"color": [[0, 1, 1, 0], [255, 0, 1, 1]], "opacity": [[0, 1]], "gradient_opacity": [[0, 0.5]], "unit_distance": 2, "interpolate": true,
          "shading": {"enabled": true, "ambient": 0.4, "diffuse": 0.5, "specular": 0.3, "specular_power": 4}}}],
 "camera": {"position": [0.5, 0.3, 6], "focal_point": [0, 0, 0], "view_up": [0, 1, 0], "view_angle": 25, "azimuth_angle": 10,
            "elevation_angle": 5, "zoom_factor": 1.1, "orthographic": true},
 "resolution": [48, 40], "background_color": [0.1, 0.3, 0.2], "no_background": false, "anti_aliasing": "none", "up": "+Y", "light": [20, 30],
 "crop": [-0.9, -2, -2, 2, 2, 2], "clip": [[0, -1, 0, -0.9]], "samples": 3, "technique": "raycast"})";

TEST_F(SceneFiles, SavingAndOpeningAgainGivesTheSamePixels) {
    const Scene scene = open(everything);
    create_directory(folder / "elsewhere");
    saveScene(scene, folder / "elsewhere/copy.lamina.json");
    const Scene copy = loadScene({folder / "elsewhere/copy.lamina.json"});
    EXPECT_TRUE(samePixels(Renderer().render(copy), Renderer().render(scene)));
    EXPECT_THAT(folder.read("elsewhere/copy.lamina.json"), HasSubstr("\"../data/look.vp\""));
    saveScene(copy, folder / "elsewhere/again.lamina.json");
    EXPECT_EQ(folder.read("elsewhere/again.lamina.json"),
              folder.read("elsewhere/copy.lamina.json"));
    EXPECT_EQ(copy.objects[0].name, "floor");
    EXPECT_FALSE(copy.objects[2].visible);
}

TEST_F(SceneFiles, AnEditedFunctionIsSavedInFullAndMemoryIsRefused) {
    Scene scene = loadScene({folder / "data/block.raw"},
                            {{"raw-size", "3,3,3"}, {"tf", folder / "data/look.vp"}});
    std::get<TransferFunction>(mediumOf(scene).classification.function).opacity.points[1].value =
        0.125;
    saveScene(scene, folder / "edited.lamina.json");
    Scene copy = loadScene({folder / "edited.lamina.json"});
    EXPECT_EQ(std::get<TransferFunction>(mediumOf(copy).classification.function).opacity(255),
              0.125);
    EXPECT_THROW(saveScene(flatScene({plain(quad(), glm::vec4(1))}), folder / "never.lamina.json"),
                 Error);
    EXPECT_FALSE(exists(folder / "never.lamina.json"));
}

TEST_F(SceneFiles, NumberedImagesFollowTheAtlasesNames) {
    const OptionValues options{{"layer", folder / "data/marks_{n}.png:add"},
                               {"resolution", "32,32"}};
    const Picture picture = Renderer().render(loadScene({folder / "data/two.obj"}, options));
    EXPECT_EQ(picture.at(6, 6), Rgba(200, 0, 50, 255));
    EXPECT_EQ(picture.at(25, 25), Rgba(0, 200, 150, 255));
}

TEST_F(SceneFiles, OptionsWinAndFilesAreOpenedOnce) {
    Scene scene =
        open(everything,
             {{"opacity", "0.25"}, {"camera-zoom-factor", "3"}, {"up", "-x"}, {"tf", "grey"}});
    EXPECT_EQ(surfaceOf(scene).opacity, 0.25);
    EXPECT_EQ(scene.camera.zoom, 3);
    EXPECT_EQ(scene.camera.viewAngle, 25);
    EXPECT_EQ(scene.up, dvec3(-1, 0, 0));
    EXPECT_EQ(std::get<std::string>(mediumOf(scene, 4).classification.function), "grey");
    EXPECT_EQ(surfaceOf(scene, 0).mesh.identity(), surfaceOf(scene, 2).mesh.identity());
    EXPECT_EQ(surfaceOf(scene).layers[3].volume->volume.identity(),
              mediumOf(scene, 4).volume.identity());
}

TEST_F(SceneFiles, FaultsAreNamedByTheirPathWithWhatIsAllowed) {
    const std::vector<std::array<std::string, 3>> cases{
        {withObject(R"("layers": [{}, {"mode": "multiply"}])"), "objects[0].layers[1].mode",
         "replace, modulate, add, decal, blend"},
        {withObject(R"("opacty": 1)"), "objects[0].opacty: unknown key", "opacity"},
        {withObject(R"("opacity": 2)"), "objects[0].opacity", "from 0 up to 1"},
        {withObject(R"("blend": ["one", "two"])"), "objects[0].blend[1]", "one_minus_src_alpha"},
        {withObject(R"("layers": [{"alpha": {"op": "dot3_rgb", "args": ["texture", "texture"]}}])"),
         "layers[0].alpha.op", "interpolate;"},
        {withObject(R"("layers": [{"rgb": {"op": "add", "args": ["texture"]}}])"),
         "objects[0].layers[0].rgb.args", "takes 2"},
        {withObject(R"("layers": [{"rgb": {"op": "add", "args": ["texture", "prev"]}}])"),
         "rgb.args[1]", "backdrop"},
        {withObject(R"("layers": [{"rgb": {"op": "replace", "args": ["texture"], "scale": 3}}])"),
         "rgb.scale", "1, 2, 4"},
        {withObject(
             R"("layers": [{"mode": "add", "alpha": {"op": "replace", "args": ["texture"]}}])"),
         "objects[0].layers[0]", "not both"},
        {withObject(R"("tf": "grey")"), "objects[0].tf", "surface"},
        {withObject(R"("index": 2)"), "objects[0].index", "2 object"},
        {withObject(R"("layers": [{"image": "gone.png"}])"), "gone.png", "cannot open"},
        {R"({"lamina": 2, "objects": []})", "version 2", "reads 1"},
        {R"({"objects": []})", "lamina", "required"},
        {"{\"lamina\": 1,\n \"objects\": [", "line 2", "not valid JSON"},
        {std::string(100'000, '[') + std::string(100'000, ']'), "the file", "an object"},
        {R"({"lamina": 1, "objects": [{"file": "scene.lamina.json"}]})", "scene.lamina.json",
         "includes itself"},
    };
    for (const auto& [text, where, what] : cases) {
        EXPECT_THAT(refusal(text), testing::AllOf(HasSubstr(where), HasSubstr(what)));
    }
}

TEST_F(SceneFiles, WrongOptionsAreRefusedBeforeAnythingIsRead) {
    for (const auto& option : OptionValues{{"resolution", "0,5"},
                                           {"resolution", "5"},
                                           {"resolution", "1.5,2"},
                                           {"opacity", "nan"},
                                           {"tf", "bones"},
                                           {"window", "5,1"},
                                           {"orientation", "RAP"},
                                           {"clip", "0,0,0,1"},
                                           {"layer", "a.png:multiply"},
                                           {"camera-view-angle", "180"},
                                           {"up", "W"},
                                           {"nonsense", "1"}}) {
        EXPECT_THROW(loadScene({"missing.obj"}, {option}), OptionError)
            << option.first << " " << option.second;
    }
    EXPECT_THROW(loadScene({"missing.obj"}, OptionValues(7, {"clip", "1,0,0,0"})), OptionError);
}

} // namespace
} // namespace lamina::test
