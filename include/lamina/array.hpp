#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace lamina {

/// An immutable array with shared ownership. Copies and slices are free.
template <class T> class Array : public std::span<const T> {
public:
    Array() = default;
    Array(std::initializer_list<T> values) : Array(std::vector<T>(values)) {}
    Array(std::vector<T> values)
        : Array(std::make_shared<const std::vector<T>>(std::move(values))) {}

    /// Borrows `view`, which must stay valid and unchanged for as long as `owner` lives.
    Array(std::span<const T> view, std::shared_ptr<const void> owner)
        : std::span<const T>(view), owner_(std::move(owner)) {}

    Array slice(std::size_t first, std::size_t count = std::dynamic_extent) const {
        return {this->subspan(first, count), owner_};
    }
    Array<std::byte> bytes() const { return {std::as_bytes(std::span<const T>(*this)), owner_}; }

private:
    explicit Array(const std::shared_ptr<const std::vector<T>>& values) : Array(*values, values) {}

    std::shared_ptr<const void> owner_;
};

} // namespace lamina
