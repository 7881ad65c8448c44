#include <lamina/camera.hpp>

#include <glm/gtc/matrix_transform.hpp>

namespace lamina {

Camera orbited(const Camera& camera, const glm::dvec3& axis, double degrees) {
    const glm::dmat3 rotation(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis));
    Camera turned = camera;
    turned.position = camera.focalPoint.value() +
                      rotation * (camera.position.value() - camera.focalPoint.value());
    turned.viewUp = rotation * camera.viewUp.value();
    return turned;
}

} // namespace lamina
