#include "settings/fields.hpp"

#include <glm/gtc/matrix_access.hpp>

namespace lamina::settings {

template <> constexpr std::string_view namesOf<AntiAliasing> = "none auto";
template <> constexpr std::string_view namesOf<Technique> = "raycast slices3d slices2d";
template <>
constexpr std::string_view namesOf<VolumeMode> = "composite mip minip average iso slices";
template <>
constexpr std::string_view namesOf<VoxelType> =
    "uint8 int8 uint16 int16 uint32 int32 float32 float64 rgb8";

template <> struct Codec<std::endian> {
    static Json schema() { return {{"type", "string"}, {"enum", {"little", "big"}}}; }
    static std::endian read(const Json& json, const Context& /*context*/) {
        return json == "big" ? std::endian::big : std::endian::little;
    }
    static Json write(std::endian order, const Context& /*context*/) {
        return order == std::endian::big ? "big" : "little";
    }
};

template <> struct Codec<Box> {
    static Json schema() { return listOf(Codec<double>::schema(), 6, 6); }
    static Box read(const Json& json, const Context& /*context*/) {
        const auto n = json.get<std::array<double, 6>>();
        Box box;
        box.include(glm::dvec3(n[0], n[1], n[2]));
        box.include(glm::dvec3(n[3], n[4], n[5]));
        return box;
    }
    static Json write(const Box& box, const Context& /*context*/) {
        return {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    }
};

namespace {

using Form = Option::Form;
using Rows = Codec<std::vector<glm::dvec4>>;

void requireDirection(const Json& vector) {
    if (vector.is_array() && vector[0] == 0 && vector[1] == 0 && vector[2] == 0) {
        throw Error("a direction cannot be 0,0,0");
    }
}

void requireNormals(const Json& planes) {
    std::ranges::for_each(planes, requireDirection);
}

void requireAxisLetters(const Json& value) {
    const std::string letters = lowercase(value.get<std::string>());
    const auto has = [&](const char* pair) {
        return letters.find_first_of(pair) != std::string::npos;
    };
    if (letters.size() != 3 || !has("lr") || !has("pa") || !has("si")) {
        throw Error("expected three letters: one of L and R, one of P and A, and one of S and I");
    }
}

Field<Scene> upField() {
    const auto read = [](Scene& scene, const Json& json, const Context& context) {
        if (json.is_array()) {
            scene.up = Codec<glm::dvec3>::read(json, context);
        } else {
            const std::string name = json;
            scene.up = glm::dmat3(name[0] == '-' ? -1 : 1)[name.back() - 'X'];
        }
    };
    const Json axes{{"type", "string"}, {"enum", words("+X -X +Y -Y +Z -Z X Y Z")}};
    return {"up",
            "The scene's up direction. By default +Z with a volume, an STL file or terrain, and "
            "else +Y",
            either(axes, Codec<glm::dvec3>::schema()), read,
            [](const Scene& scene, const Context& context) {
                return Codec<std::optional<glm::dvec3>>::write(scene.up, context);
            }};
}

Field<Object> transformField() {
    const auto read = [](Object& object, const Json& json, const Context& context) {
        const auto rows = Rows::read(json, context);
        const glm::dmat4 matrix = glm::transpose(glm::dmat4(rows[0], rows[1], rows[2], rows[3]));
        if (rows[3] != glm::dvec4(0, 0, 0, 1) || glm::determinant(matrix) == 0) {
            throw Error("expected a matrix that has an inverse, and whose last row is 0, 0, 0, 1");
        }
        object.transform = matrix * object.transform;
    };
    const auto write = [](const Object& object, const Context& context) {
        const glm::dmat4 rows =
            glm::transpose(object.transform * glm::inverse(object.provenance.transform));
        const bool moved = object.transform != object.provenance.transform;
        return moved ? Rows::write({rows[0], rows[1], rows[2], {0, 0, 0, 1}}, context) : Json();
    };
    return {"transform", "The rows of the matrix that moves the object from where its file puts it",
            listOf(Codec<glm::dvec4>::schema(), 4, 4), read, write};
}

} // namespace

const Fields<Scene>& sceneFields() {
    using F = Field<Scene>;
    static const Fields<Scene> fields{
        F("resolution", &Scene::resolution, "The picture's size in pixels; 1024,1024 by default")
            .between(1, maxResolution)
            .option("W,H"),
        F("background_color", &Scene::background, "The background; dark grey by default")
            .between(0, 1)
            .option("R,G,B"),
        F("no_background", &Scene::transparent, "Leave the background clear").option(),
        F("anti_aliasing", &Scene::antiAliasing,
          "auto, the default, draws four frames and takes their mean")
            .option("none|auto"),
        upField().checked(requireDirection).option("AXIS"),
        F("light", &Scene::light,
          "Light surfaces, photos too, from so many degrees right of and above the eye")
            .between(-180, 180)
            .option("RIGHT,UP"),
        F("crop", &Scene::crop, "Draw only what is inside this world box")
            .option("X0,Y0,Z0,X1,Y1,Z1"),
        F("clip", &Scene::clipPlanes, "Keep the points p with n·p >= D; up to six planes")
            .atMost(maxClipPlanes)
            .checked(requireNormals)
            .option("NX,NY,NZ,D", Form::Repeated),
        F("samples", &Scene::samples,
          "Ray samples for each smallest voxel edge; by default each ray chooses")
            .between(0.01, 64)
            .option("N"),
        F("technique", &Scene::technique,
          "How composited volumes are sampled; slicing takes OpenGL")
            .option("raycast|slices3d|slices2d"),
    };
    return fields;
}

const Fields<Camera>& cameraFields() {
    using F = Field<Camera>;
    static const Fields<Camera> fields{
        F("position", &Camera::position,
          "The eye; by default in front, with the data filling the frame")
            .option("X,Y,Z"),
        F("focal_point", &Camera::focalPoint,
          "What the camera looks at; by default the middle of the data")
            .option("X,Y,Z"),
        F("view_up", &Camera::viewUp, "What is up in the picture; by default the scene's up")
            .checked(requireDirection)
            .option("X,Y,Z"),
        F("view_angle", &Camera::viewAngle, "The vertical angle of view; 30 by default")
            .positive()
            .limit("exclusiveMaximum", 180)
            .option("DEGREES"),
        F("azimuth_angle", &Camera::azimuth, "Move the camera to its right around the focal point")
            .option("DEGREES"),
        F("elevation_angle", &Camera::elevation, "Then move it upwards around the focal point")
            .option("DEGREES"),
        F("zoom_factor", &Camera::zoom, "2 shows everything twice as large")
            .positive()
            .option("FACTOR"),
        F("orthographic", &Camera::orthographic,
          "Use parallel rays; the view is as tall as the angle of view is at the focal point")
            .option(),
    };
    return fields;
}

const Fields<ReadOptions>& readingFields() {
    using F = Field<ReadOptions>;
    static const Fields<ReadOptions> fields{
        F("textures", &ReadOptions::textures,
          "Colour images for the materials, in the order of their first use")
            .option("IMAGE", Form::List),
        F("series", &ReadOptions::series, "Which of several volumes in a file or folder to open")
            .limit("minimum", 0)
            .option("N"),
        F("time", &ReadOptions::time, "Which time point to open, from 0")
            .limit("minimum", 0)
            .option("N"),
        F("spacing", &ReadOptions::spacing,
          "The voxel edges in millimetres, in place of the file's")
            .positive()
            .option("X,Y,Z"),
        F("orientation", &ReadOptions::orientation,
          "Where the three index axes point, in place of the file's")
            .checked(requireAxisLetters)
            .option("RAS"),
        F("raw_size", &ReadOptions::rawSize, "The size of a volume without a header")
            .limit("minimum", 1)
            .option("X,Y,Z"),
        F("raw_type", &ReadOptions::rawType, "Its voxel type").option("uint8|int16|..."),
        F("raw_endian", &ReadOptions::rawEndian, "Its byte order; little by default")
            .option("little|big"),
        F("raw_offset", &ReadOptions::rawOffset, "The bytes before its first voxel")
            .between(0, 1e15)
            .option("BYTES"),
    };
    return fields;
}

const Fields<Object>& objectFields() {
    using F = Field<Object>;
    static const Fields<Object> fields{
        F("name", &Object::name, "The object's name, in place of the file's"),
        F("visible", &Object::visible, "false hides the object"),
        transformField(),
    };
    return fields;
}

const Fields<Medium>& mediumFields() {
    using F = Field<Medium>;
    static const Fields<Medium> fields{
        F("mode", &Medium::mode, "What is shown along each ray; slices shows only the slice planes")
            .option("composite|mip|minip|average|iso|slices"),
        F("iso_value", &Medium::isoValue,
          "The value of the iso-surface; by default where the transfer function turns opaque")
            .option("V"),
        F("slice_plane", &Medium::slicePlanes, "Show the volume on the plane n·p = D")
            .atMost(64)
            .checked(requireNormals)
            .option("NX,NY,NZ,D", Form::Repeated),
    };
    return fields;
}

} // namespace lamina::settings
