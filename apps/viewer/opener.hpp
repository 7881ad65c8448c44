#pragma once

#include "places.hpp"
#include "task_bar.hpp"
#include "workspace.hpp"

#include <lamina/settings.hpp>

namespace lamina::viewer {

/// Brings files into the workspace, off the UI thread.
class Opener {
public:
    enum class Into { NewScene, ThisScene };

    struct Host {
        QWidget* window;
        /// Whether the scene may be replaced.
        std::function<bool()> mayDiscard;
        /// Takes the place of the messages that are shown.
        std::function<void(const QStringList&)> warn;
    };

    /// The reading options are for the first files, and the others for all.
    Opener(Workspace& workspace, TaskBar& tasks, Host host, OptionValues options);
    Opener(const Opener&) = delete;
    Opener& operator=(const Opener&) = delete;
    ~Opener() { loading_.request_stop(); }

    void open(const Paths& files, Into into = Into::NewScene);
    void chooseFiles(Into into);
    void chooseFolder(Into into);
    void openDemo();
    /// Opens the next or the previous file of the folder.
    void step(int direction);
    /// Replaces a volume by another series or time point of its file, and keeps its look.
    void reread(std::size_t object, const ReadOptions& options);
    void chooseImage(const std::function<void(const Image&)>& loaded);

    /// The first of the files that the scene was opened from.
    const std::filesystem::path& current() const { return current_; }

private:
    struct Request {
        Paths files;
        Into into = Into::NewScene;
        OptionValues options = {};
        /// Runs first, on the worker.
        std::function<void(const std::stop_token&)> prepare = {};
        /// Runs once the files are in the scene.
        std::function<void()> then = {};
        /// Stepping through a folder is neither stopped by a dialog nor remembered.
        bool browsing = false;
    };
    using Load = std::function<Worker::Outcome(const LoadControl&)>;

    /// Cancels the load before it.
    void run(const QString& title, Load load, Worker::OnFailure failed);
    void start(const Request& request);
    void adopt(const Request& request, const Scene& scene);
    void recover(Request request, const QString& error);
    QString folder() const;

    Workspace* workspace_;
    TaskBar* tasks_;
    Host host_;
    OptionValues options_;
    std::filesystem::path current_;
    /// Where stepping goes on from. It passes files that fail.
    std::filesystem::path browsed_;
    /// Whether the scene was edited after the user agreed to give it up.
    bool editedSinceAsked_ = false;
    std::stop_source loading_;
};

} // namespace lamina::viewer
