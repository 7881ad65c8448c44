#include "task_bar.hpp"

#include "panels/form.hpp"

#include <lamina/error.hpp>

#include <QTimer>
#include <QToolButton>

namespace lamina::viewer {

TaskBar::TaskBar() : title_(plainLabel()) {
    title_->setWordWrap(false);
    progress_->setTextVisible(false);
    progress_->setFixedSize(180, 10);
    auto* cancel = new QToolButton;
    cancel->setText("Cancel");
    connect(cancel, &QToolButton::clicked, this, [this] {
        if (!pending_.empty()) {
            pending_.front().second.request_stop();
        }
    });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(title_);
    row->addWidget(progress_);
    row->addWidget(cancel);
    // The status bar keeps its height, or each task would resize the views twice.
    QSizePolicy policy = sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    setSizePolicy(policy);
    hide();
}

std::stop_source TaskBar::run(const QString& title, Task task, Worker::OnFailure failed) {
    const std::stop_source source;
    pending_.emplace_back(title, source);
    if (pending_.size() == 1) {
        showFirst();
    }
    const auto report = [this](double share) {
        QTimer::singleShot(0, &worker_, [this, share] {
            progress_->setMaximum(100);
            progress_->setValue(qRound(100 * share));
        });
    };
    const auto finish = [this, stop = source.get_token()](const Worker::Outcome& outcome) {
        pending_.pop_front();
        showFirst();
        if (!stop.stop_requested()) {
            outcome();
        }
    };
    worker_.run(
        [task = std::move(task), control = TaskControl{source.get_token(), report}, finish] {
            if (control.stop.stop_requested()) {
                throw Cancelled();
            }
            return [finish, outcome = task(control)] { finish(outcome); };
        },
        [finish, failed = std::move(failed)](const QString& error) {
            finish([&] { failed(error); });
        });
    return source;
}

void TaskBar::showFirst() {
    setVisible(!pending_.empty());
    if (!pending_.empty()) {
        title_->setText(fontMetrics().elidedText(pending_.front().first, Qt::ElideMiddle, 320));
        progress_->setRange(0, 0);
    }
}

} // namespace lamina::viewer
