#include "panels/panels.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtx/euler_angles.hpp>

namespace lamina::viewer {
namespace {

/// How objects were moved from where their file puts them, about a pivot.
struct Placement {
    glm::dvec3 move{0};
    /// Degrees about X, then Y, then Z.
    glm::dvec3 turn{0};
    double scale = 1;

    static Placement of(const glm::dmat4& matrix, const glm::dvec3& pivot) {
        Placement placement{.move = glm::dvec3(matrix * glm::dvec4(pivot, 1)) - pivot,
                            .scale = std::cbrt(glm::determinant(matrix))};
        glm::dvec3 radians(0);
        glm::extractEulerAngleZYX(matrix / placement.scale, radians.z, radians.y, radians.x);
        placement.turn = glm::degrees(radians);
        return placement;
    }

    glm::dmat4 matrix(const glm::dvec3& pivot) const {
        const glm::dvec3 radians = glm::radians(turn);
        const glm::dmat4 turned = glm::translate(glm::dmat4(1), pivot + move) *
                                  glm::eulerAngleZYX(radians.z, radians.y, radians.x);
        return glm::translate(glm::scale(turned, glm::dvec3(scale)), -pivot);
    }
};

class PlacePanel : public Form {
public:
    explicit PlacePanel(Workspace& workspace)
        : Form(workspace, [&workspace] { return workspace.document.current() != nullptr; }),
          document_(&workspace.document) {
        onRefresh([this] { readPlacement(); });
        for (NumberBox* box : addVector("Move", &Placement::move)) {
            onRefresh([this, box] {
                const double size = glm::length(bounds_.size()) * std::abs(placement_.scale);
                box->setSingleStep(size > 0 ? std::pow(10, std::round(std::log10(size)) - 2) : 1);
            });
        }
        for (NumberBox* box : addVector("Turn", &Placement::turn)) {
            box->setSuffix("°");
            box->setDigits(4);
            box->setSingleStep(5);
        }
        NumberBox* scale = number(
            "Scale", [this] { return placement_.scale; },
            [this](double factor) {
                place("Scale",
                      [&](Placement& next) { next.scale = factor != 0 ? factor : next.scale; });
            });
        scale->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
        addRow(scale);
        addHint("X, Y and Z, from where the file puts the object and about its middle. Type a "
                "number, or roll the wheel over it.");
        addRow({}, {button(
                       "Put back",
                       [this] {
                           document_->editSelected("Put back", [](Object& object) {
                               object.transform = object.provenance.transform;
                           });
                       },
                       [this] {
                           return document_->current()->transform !=
                                  document_->current()->provenance.transform;
                       })});
    }

private:
    void readPlacement() {
        const Object& first = *document_->current();
        const bool same = placed_ == first.transform && selection_ == document_->selection();
        bounds_ = {};
        for (const std::size_t index : document_->selection()) {
            const Object& object = document_->scene().objects[index];
            bounds_.include(roughBounds(object, object.provenance.transform));
        }
        // Other angles give the same turn, so those that were typed are kept.
        if (!same) {
            placement_ = Placement::of(first.transform * glm::inverse(first.provenance.transform),
                                       bounds_.center());
            placed_ = first.transform;
            selection_ = document_->selection();
        }
    }

    /// Applies the difference, so that a shear or an uneven scale from a scene file stays.
    void place(const QString& name, const std::function<void(Placement&)>& change) {
        const glm::dmat4 undo = glm::inverse(placement_.matrix(bounds_.center()));
        change(placement_);
        const glm::dmat4 step = placement_.matrix(bounds_.center()) * undo;
        placed_ = step * placed_;
        document_->editSelected(
            name, [&](Object& object) { object.transform = step * object.transform; });
    }

    std::array<NumberBox*, 3> addVector(const QString& label, glm::dvec3 Placement::* vector) {
        std::array<NumberBox*, 3> boxes{};
        for (int axis = 0; axis < 3; ++axis) {
            boxes.at(axis) = number(
                label + ' ' + "XYZ"[axis],
                [this, vector, axis] { return (placement_.*vector)[axis]; },
                [this, label, vector, axis](double value) {
                    place(label, [&](Placement& next) { (next.*vector)[axis] = value; });
                });
        }
        addRow(label, {boxes.begin(), boxes.end()});
        return boxes;
    }

    Document* document_;
    Box bounds_;
    Placement placement_;
    /// What `placement_` was read from.
    glm::dmat4 placed_{1};
    Selection selection_;
};

} // namespace

Form* makePlacePanel(Workspace& workspace) {
    return new PlacePanel(workspace);
}

} // namespace lamina::viewer
