#pragma once

#include <utility>

#include <unistd.h>

namespace lamina {

/// Owns an open file. A negative number is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    void reset(int number = -1) {
        if (const int old = std::exchange(number_, number); old >= 0) {
            close(old);
        }
    }
    operator int() const { return number_; }

private:
    int number_;
};

} // namespace lamina
