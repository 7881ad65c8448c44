#include "support/folder.hpp"

#include <lamina/lamina.hpp>
#include <lamina/vtk.hpp>

#include <glm/gtc/matrix_transform.hpp>
#include <gtest/gtest.h>
#include <vtkCamera.h>
#include <vtkNew.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkUnsignedCharArray.h>

#include <cmath>

namespace lamina {
namespace {

constexpr int side = 200;

/// The PSNR of VTK's picture of `model` against ours of `objects`.
double agreement(const vtk::Model& model, const std::vector<Object>& objects) {
    const Scene scene{.objects = objects,
                      .camera = {.azimuth = 20, .elevation = 15},
                      .resolution = {side, side},
                      .background = {0, 0, 0},
                      .antiAliasing = AntiAliasing::None};
    Renderer ours;
    const Camera camera = ours.fittedCamera(scene);
    const Picture picture = ours.render(scene);

    vtkNew<vtkRenderer> renderer;
    renderer->AddActor(model);
    renderer->GetActiveCamera()->SetPosition(&camera.position->x);
    renderer->GetActiveCamera()->SetFocalPoint(&camera.focalPoint->x);
    renderer->GetActiveCamera()->SetViewUp(&camera.viewUp->x);
    renderer->ResetCameraClippingRange();
    vtkNew<vtkRenderWindow> window;
    window->SetOffScreenRendering(1);
    window->SetMultiSamples(0);
    window->SetSize(side, side);
    window->AddRenderer(renderer);
    window->Render();
    vtkNew<vtkUnsignedCharArray> pixels;
    window->GetPixelData(0, 0, side - 1, side - 1, 0, pixels, 0);

    double error = 0;
    for (int i = 0; i < 3 * side * side; ++i) {
        error += std::pow(
            pixels->GetValue(i) - picture.at(i / 3 % side, side - 1 - (i / 3 / side))[i % 3], 2);
    }
    return 10 * std::log10(255.0 * 255 * 3 * side * side / error);
}

/// A ramp that shows any flip or swap of the axes.
Picture ramp(int blue, int alpha = 255) {
    std::vector<Rgba> pixels(256);
    for (int i = 0; i < 256; ++i) {
        pixels[i] = Rgba(i % 16 * 16, i / 16 * 16, blue, alpha);
    }
    return {{16, 16}, pixels};
}

/// A square of two triangles, with an atlas each and other UVs at the vertices that they share.
class Bridge : public testing::Test {
protected:
    Bridge() {
        savePicture(ramp(0), folder / "sasha_0.png");
        savePicture(ramp(255), folder / "sasha_1.png");
        folder.write("a.mtl",
                     "newmtl a\nKd 0 0 0\nmap_Kd sasha_0.png\nnewmtl b\nmap_Kd sasha_1.png\n");
        folder.write("a.obj", "mtllib a.mtl\n" + obj);
    }

    const test::Folder folder;
    const std::string obj = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt .1 .1\nvt .9 .1\nvt .9 .9\n"
                            "usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1/3 3/2 4/1\n";
};

TEST_F(Bridge, ShowsTheSameScanFromObjPlyAndVrml) {
    folder.write("a.ply",
                 "ply\nformat ascii 1.0\ncomment TextureFile sasha_0.png\n"
                 "comment TextureFile sasha_1.png\nelement vertex 4\nproperty float x\n"
                 "property float y\nproperty float z\nelement face 2\n"
                 "property list uchar int vertex_indices\nproperty list uchar float texcoord\n"
                 "property int texnumber\nend_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
                 "3 0 1 2 6 .1 .1 .9 .1 .9 .9 0\n3 0 2 3 6 .9 .9 .9 .1 .1 .1 1\n");
    const auto shape = [](const std::string& image, const std::string& indices) {
        return "Shape { appearance Appearance { texture ImageTexture { url \"" + image +
               "\" } } geometry IndexedFaceSet { coord Coordinate { point [0 0 0, 1 0 0, 1 1 0, 0 "
               "1 0] } "
               "texCoord TextureCoordinate { point [.1 .1, .9 .1, .9 .9] } " +
               indices + " } }\n";
    };
    folder.write("a.wrl", "#VRML V2.0 utf8\n" +
                              shape("sasha_0.png", "coordIndex [0 1 2] texCoordIndex [0 1 2]") +
                              shape("sasha_1.png", "coordIndex [0 2 3] texCoordIndex [2 1 0]"));
    for (const char* name : {"a.obj", "a.ply", "a.wrl"}) {
        const vtk::Model model = vtk::loadModel(folder / name);
        EXPECT_GT(agreement(model, loadObjects(folder / "a.obj")), 40) << name;
        ASSERT_EQ(model.size(), 2U) << name;
        EXPECT_EQ(model.polyData(1)->GetNumberOfPolys(), 1);
        EXPECT_NE(model.actor(0)->GetTexture(), model.actor(1)->GetTexture());
        EXPECT_THROW(model.actor(2), std::out_of_range);
    }
}

TEST_F(Bridge, TakesImagesByListOrByRootName) {
    const auto bare = folder.write("bare.obj", obj);
    const std::vector<Object> expected = loadObjects(folder / "a.obj");
    EXPECT_GT(agreement(vtk::loadModel(bare, "sasha", ".png", 2), expected), 40);
    EXPECT_GT(agreement(vtk::loadModel(bare, {folder / "sasha_0.png", "sasha_1.png"}), expected),
              40);
    EXPECT_LT(agreement(vtk::loadModel(bare, {"sasha_1.png", "sasha_0.png"}), expected), 15);
    EXPECT_THROW(vtk::loadModel(bare, "sasha", ".jpg", 2), Error);
}

TEST_F(Bridge, KeepsPlacementLightAndTransparency) {
    const MeshData plain{.origin = {5e5, 4e6, 0},
                         .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                         .triangles = {{0, 1, 2}}};
    std::vector meshes(4, plain);
    meshes[0].materials = {{.color = glm::vec3(0.9, 0.5, 0.2)}};
    meshes[1].colors.values = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}};
    meshes[2].uvSets = meshes[3].uvSets = {{.values = {{0.1, 0.1}, {0.9, 0.1}, {0.1, 0.9}}}};
    meshes[2].materials = {
        {.colorMap = Texture{ramp(200, 128), {.uvTransform = {0, 1, 0, 1, 0, 0, 0, 0, 1}}}}};
    meshes[3].materials = {{.colorMap = Texture{ramp(200)}, .alphaMap = Texture{ramp(0, 60)}}};
    for (const MeshData& mesh : meshes) {
        const std::vector objects{Object{.content = Surface{Mesh(mesh)},
                                         .transform = glm::rotate(glm::dmat4(1), 0.4, {0, 0, 1})}};
        EXPECT_GT(agreement(vtk::Model(objects), objects), 38) << &mesh - meshes.data();
    }
}

TEST_F(Bridge, PlacesAVolume) {
    const auto file = folder.write(
        "a.nrrd", "NRRD0004\ntype: short\ndimension: 3\nsizes: 2 2 2\nspace: RAS\n"
                  "space directions: (0,2,0) (0,0,3) (4,1,0)\nspace origin: (10,20,30)\n"
                  "encoding: text\n\n0 1 2 3 4 -5 6 7\n");
    const auto image = vtk::loadImageData(file);
    glm::dvec3 world;
    image->TransformIndexToPhysicalPoint(1, 0, 1, &world.x);
    EXPECT_LT(glm::distance(world, {-14, -23, 30}), 1e-9);
    EXPECT_EQ(image->GetScalarType(), VTK_SHORT);
    EXPECT_EQ(image->GetScalarComponentAsDouble(1, 0, 1, 0), -5);
    EXPECT_THROW(vtk::loadModel(file), Error);
    EXPECT_THROW(vtk::loadImageData(folder / "a.obj"), Error);
}

TEST_F(Bridge, GivesRealUnits) {
    const Volume volume({.size = {2, 1, 1},
                         .voxels = Array<std::uint8_t>{0, 201}.bytes(),
                         .slope = 2.5,
                         .intercept = -1024});
    EXPECT_EQ(vtk::toImageData(volume)->GetScalarComponentAsDouble(1, 0, 0, 0), -521.5);
}

} // namespace
} // namespace lamina
