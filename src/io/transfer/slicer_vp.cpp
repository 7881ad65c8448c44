#include "io/transfer/slicer_vp.hpp"

#include "base/text.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::io {
namespace {

/// Hands out the file's lines of numbers, each of which has a fixed meaning.
class VpLines {
public:
    explicit VpLines(std::string_view text) : rest_(withoutByteOrderMark(text)) {}

    double single(std::string_view meaning) {
        const auto numbers = next(meaning);
        if (numbers.size() != 1 || numbers[0] < 0) {
            fail(std::format("the {} must be one number, 0 or more", meaning));
        }
        return numbers[0];
    }

    /// A count of numbers, then points that each have a place and `width` values.
    template <class T> Curve<T> curve(std::string_view meaning, bool mayBeEmpty = false) {
        constexpr std::size_t width = std::is_class_v<T> ? 3 : 1;
        const auto numbers = next(meaning);
        const std::size_t count = numbers.size() - 1;
        if (numbers[0] != static_cast<double>(count) || count % (width + 1) != 0 ||
            (count == 0 && !mayBeEmpty)) {
            fail(std::format("the {} promises {:.15g} numbers, in points of {}, and has {}",
                             meaning, numbers[0], width + 1, count));
        }
        Curve<T> result;
        const auto unit = [&](std::size_t i) { return std::clamp(numbers[i], 0.0, 1.0); };
        for (std::size_t i = 1; i < numbers.size(); i += width + 1) {
            if constexpr (width == 1) {
                result.points.push_back({numbers[i], unit(i + 1)});
            } else {
                result.points.push_back({numbers[i], {unit(i + 1), unit(i + 2), unit(i + 3)}});
            }
        }
        std::ranges::stable_sort(result.points, {}, &Curve<T>::Point::at);
        return result;
    }

private:
    std::vector<double> next(std::string_view meaning) {
        std::vector<double> numbers;
        while (numbers.empty()) {
            ++line_;
            if (rest_.empty()) {
                fail(std::format("the file ends before the {}", meaning));
            }
            const std::string_view line = takeLine(rest_);
            for (const std::string_view word : words(line.substr(0, line.find('#')))) {
                const auto number = toNumber(word);
                if (!number || !std::isfinite(*number)) {
                    fail(std::format("{} in the {} is not a number; is this a 3D Slicer .vp file?",
                                     excerpt(word), meaning));
                }
                numbers.push_back(*number);
            }
        }
        return numbers;
    }

    [[noreturn]] void fail(std::string_view cause) const {
        throw Error(std::format("line {}: {}", line_, cause));
    }

    std::string_view rest_;
    int line_ = 0;
};

} // namespace

TransferFunction readSlicerVp(std::string_view text) {
    VpLines lines(text);
    TransferFunction function;
    function.interpolate = lines.single("interpolation type") != 0;
    function.shading.enabled = lines.single("shading switch") != 0;
    function.shading.diffuse = lines.single("diffuse share");
    function.shading.ambient = lines.single("ambient share");
    function.shading.specular = lines.single("specular share");
    function.shading.specularPower = lines.single("specular power");
    function.opacity = lines.curve<double>("opacity curve");
    function.gradientOpacity = lines.curve<double>("gradient opacity curve", true);
    function.color = lines.curve<glm::dvec3>("colour curve");
    return function;
}

} // namespace lamina::io
