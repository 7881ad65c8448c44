#pragma once

#include "worker.hpp"

#include <QLabel>
#include <QProgressBar>

#include <deque>

namespace lamina::viewer {

struct TaskControl {
    std::stop_token stop;
    /// From 0 to 1. Any thread may call it.
    std::function<void(double)> onProgress;
};

/// Loads and saves one after another off the UI thread, with a progress bar and a Cancel button.
class TaskBar : public QWidget {
public:
    using Task = std::function<Worker::Outcome(const TaskControl&)>;

    TaskBar();

    /// Once the result is asked to stop, the task's outcome and its error are dropped.
    std::stop_source run(const QString& title, Task task, Worker::OnFailure failed);
    bool idle() const { return pending_.empty(); }

private:
    void showFirst();

    std::deque<std::pair<QString, std::stop_source>> pending_;
    QLabel* title_;
    QProgressBar* progress_ = new QProgressBar;
    Worker worker_;
};

} // namespace lamina::viewer
