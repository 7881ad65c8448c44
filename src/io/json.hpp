#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamina::io {

/// A place in a JSON document, which may be absent. It is false if so, and what lies below it is
/// absent too. Getters throw an Error that names the place if its value is of another kind.
class Json {
public:
    /// Throws Error.
    static Json parse(std::string_view text);

    explicit operator bool() const { return value_ != nullptr; }
    Json operator[](std::string_view key) const;
    /// None if absent.
    std::vector<Json> items() const;
    std::size_t size() const;
    Json at(std::size_t index) const;
    /// The item of this array whose index is the value of `index`.
    Json at(const Json& index) const;

    /// Without a fallback, the value must be there.
    std::size_t whole(std::optional<std::size_t> fallback = {}) const;
    double number(double fallback) const;
    bool flag() const;
    std::string_view text(std::string_view fallback = {}) const;
    /// An array of as many numbers as `fallback` has components.
    template <class Vector> Vector numbers(Vector fallback) const {
        for (std::size_t i = 0; *this && i < sizeof(Vector) / sizeof(double); ++i) {
            reinterpret_cast<double*>(&fallback)[i] = at(i).number(0);
        }
        return fallback;
    }

    [[noreturn]] void fail(std::string_view cause) const;

private:
    Json(std::shared_ptr<const nlohmann::json> value, std::string place)
        : value_(std::move(value)), place_(std::move(place)) {}
    void require(bool holds, std::string_view kind) const;

    std::shared_ptr<const nlohmann::json> value_;
    std::string place_;
};

} // namespace lamina::io
