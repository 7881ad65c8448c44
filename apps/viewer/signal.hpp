#pragma once

#include <QPointer>

#include <functional>
#include <vector>

namespace lamina::viewer {

/// A Qt signal for classes that are not QObjects. A listener ends with its owner.
class Signal {
public:
    void connect(QObject* owner, std::function<void()> listener) {
        std::erase_if(listeners_, [](const auto& old) { return old.first.isNull(); });
        listeners_.emplace_back(owner, std::move(listener));
    }

    void operator()() const {
        // A listener may connect others.
        for (const auto& [owner, listener] : std::vector(listeners_)) {
            if (owner) {
                listener();
            }
        }
    }

private:
    std::vector<std::pair<QPointer<QObject>, std::function<void()>>> listeners_;
};

} // namespace lamina::viewer
