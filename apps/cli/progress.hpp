#pragma once

#include <string_view>

namespace lamina::cli {

/// A bar on standard error that is redrawn in place and erased at the end. It shows only on a
/// terminal.
class ProgressLine {
public:
    explicit ProgressLine(bool wanted = true);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { erase(); }

    /// `share` runs from 0 to 1.
    void show(double share, std::string_view text = {}) const;
    /// Makes room for a message.
    void erase() const;

private:
    bool visible_;
};

} // namespace lamina::cli
