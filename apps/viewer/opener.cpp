#include "opener.hpp"

#include "convert.hpp"
#include "raw_dialog.hpp"

#include <QCoreApplication>
#include <QFileDialog>
#include <QProcess>
#include <QStandardPaths>

#include <algorithm>

namespace lamina::viewer {
namespace {

bool isForReading(const OptionValues::value_type& value) {
    const auto option = std::ranges::find(options(), value.first, &Option::name);
    return option != options().end() && option->group == "Reading";
}

/// The command-line program holds the demo's recipe.
void writeDemo(const QString& folder, const std::stop_token& stop) {
    QProcess demo;
    demo.start(QCoreApplication::applicationDirPath() + "/lamina", {"demo", "-o", folder});
    if (!demo.waitForStarted()) {
        throw Error(toPath(demo.program()), "cannot be started, and the demo needs it");
    }
    while (demo.state() != QProcess::NotRunning && !demo.waitForFinished(50)) {
        if (stop.stop_requested()) {
            demo.kill();
        }
    }
    if (demo.exitStatus() != QProcess::NormalExit || demo.exitCode() != 0) {
        throw Error("the demo was not written. " +
                    demo.readAllStandardError().trimmed().toStdString());
    }
}

} // namespace

Opener::Opener(Workspace& workspace, TaskBar& tasks, Host host, OptionValues options)
    : workspace_(&workspace), tasks_(&tasks), host_(std::move(host)), options_(std::move(options)) {
    workspace.document.changed.connect(host_.window, [this] { editedSinceAsked_ = true; });
}

void Opener::run(const QString& title, Load load, Worker::OnFailure failed) {
    const QSizeF size = host_.window->size() * host_.window->devicePixelRatioF();
    const auto work = [this, load = std::move(load), threads = workspace_->engine.threads,
                       size](const TaskControl& task) {
        QStringList warnings;
        Paths read;
        const Worker::Outcome outcome =
            load({.threads = threads,
                  .stop = task.stop,
                  .onWarning = [&](const std::string& warning) { warnings << shown(warning); },
                  .onProgress = task.onProgress,
                  .onFile = [&](const std::filesystem::path& file) { read.push_back(file); },
                  .expectedPixels = 1.5 * size.width() * size.height()});
        return [this, outcome, warnings, read] {
            workspace_->inputs.insert_range(read);
            host_.warn(warnings);
            outcome();
        };
    };
    loading_.request_stop();
    loading_ = tasks_->run(title, work, std::move(failed));
}

void Opener::start(const Request& request) {
    editedSinceAsked_ = false;
    OptionValues options = options_;
    options.insert(options.end(), request.options.begin(), request.options.end());
    const QString title = "Opening " + shownName(request.files.front()) +
                          (request.files.size() > 1 ? " and more" : "");
    run(
        title,
        [this, request, options](const LoadControl& control) {
            if (request.prepare) {
                request.prepare(control.stop);
            }
            return [this, request, scene = loadScene(request.files, options, control)] {
                adopt(request, scene);
            };
        },
        [this, request](const QString& error) { recover(request, error); });
}

void Opener::adopt(const Request& request, const Scene& scene) {
    Document& document = workspace_->document;
    std::erase_if(options_, isForReading);
    if (!request.browsing && !request.prepare) {
        std::ranges::for_each(request.files, rememberRecent);
    }
    if (scene.objects.empty()) {
        workspace_->complain(shownName(request.files.front()) + " has nothing to show.");
    } else if (request.into == Into::ThisScene && !document.scene().objects.empty()) {
        document.edit("Add " + shownName(request.files.front()).replace('&', "&&"),
                      [&](Scene& edited) {
                          edited.objects.insert(edited.objects.end(), scene.objects.begin(),
                                                scene.objects.end());
                      });
    } else if (!editedSinceAsked_ || host_.mayDiscard()) {
        browsed_ = current_ = request.files.front();
        const bool sized =
            scene.resolution != Scene().resolution ||
            std::ranges::contains(options_, "resolution", &OptionValues::value_type::first);
        workspace_->pictureSize = sized ? std::optional(scene.resolution) : std::nullopt;
        document.reset(scene);
    }
    if (request.then) {
        request.then();
    }
}

void Opener::recover(Request request, const QString& error) {
    // An error starts with the name of its file.
    const auto blamed = std::ranges::find_if(request.files, [&](const auto& file) {
        return error.startsWith(shown(file.native()) + ": ") && file.extension() != ".json";
    });
    if (blamed != request.files.end() && !request.browsing && asksForRawLayout(error)) {
        // Options hold for all files of one load, and this file's voxel size is not the others'.
        if (request.files.size() > 1) {
            const Paths raw{*blamed};
            request.files.erase(blamed);
            request.then = [this, raw, then = request.then] {
                start({.files = raw, .into = Into::ThisScene, .then = then});
            };
            start(request);
            return;
        }
        if (const auto layout = askRawLayout(host_.window, *blamed, error)) {
            request.options = *layout;
            start(request);
            return;
        }
    }
    workspace_->complain(error);
}

void Opener::open(const Paths& files, Into into) {
    if (!files.empty() && (into == Into::ThisScene || host_.mayDiscard())) {
        start({files, into});
    }
}

QString Opener::folder() const {
    return current_.empty() ? QString() : toString(absolute(current_).parent_path());
}

void Opener::chooseFiles(Into into) {
    Paths files;
    for (const QString& name : QFileDialog::getOpenFileNames(
             host_.window, into == Into::NewScene ? "Open" : "Add to the scene", folder(),
             "Scans and scenes (" + openablePatterns().join(' ') + ");;All files (*)", nullptr,
             QFileDialog::HideNameFilterDetails)) {
        files.push_back(toPath(name));
    }
    open(files, into);
}

void Opener::chooseFolder(Into into) {
    const QString name = QFileDialog::getExistingDirectory(
        host_.window, "A folder of DICOM files or images", folder());
    if (!name.isEmpty()) {
        open({toPath(name)}, into);
    }
}

void Opener::openDemo() {
    // Not a temporary folder: a scene that is saved refers to these files.
    const QString demo =
        QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/demo";
    if (host_.mayDiscard()) {
        start({.files = {toPath(demo + "/ct.nrrd"), toPath(demo + "/scan.obj")},
               .options = {{"opacity", "0.4"},
                           {"camera-azimuth-angle", "28"},
                           {"camera-elevation-angle", "6"}},
               .prepare = [demo](const std::stop_token& stop) { writeDemo(demo, stop); }});
    }
}

void Opener::step(int direction) {
    const auto next = browsed_.empty() ? std::nullopt : neighbourOf(browsed_, direction);
    if (!next) {
        workspace_->say("There is nothing else to open in this folder.");
    } else if (host_.mayDiscard()) {
        browsed_ = *next;
        start({.files = {*next}, .browsing = true});
    }
}

void Opener::reread(std::size_t object, const ReadOptions& options) {
    const Object& old = workspace_->document.scene().objects.at(object);
    const auto replace = [this, object,
                          volume = std::get<Medium>(old.content).volume](const Object& fresh) {
        const auto& objects = workspace_->document.scene().objects;
        const auto* medium =
            object < objects.size() ? std::get_if<Medium>(&objects[object].content) : nullptr;
        // The volume may have been removed meanwhile.
        if (medium != nullptr && medium->volume.identity() == volume.identity()) {
            workspace_->document.edit("Series or time point", [&](Scene& scene) {
                Object& edited = scene.objects[object];
                std::get<Medium>(edited.content).volume = std::get<Medium>(fresh.content).volume;
                edited.name = fresh.name;
                edited.provenance = fresh.provenance;
            });
        }
    };
    run(
        "Opening " + shownName(old.provenance.file),
        [replace, from = old.provenance, options](const LoadControl& control) {
            return [replace, fresh = loadObjects(from.file, options, control).at(from.index)] {
                replace(fresh);
            };
        },
        workspace_->complain);
}

void Opener::chooseImage(const std::function<void(const Image&)>& loaded) {
    const std::filesystem::path file = toPath(QFileDialog::getOpenFileName(
        host_.window, "Add an image", folder(),
        "Images (*.png *.jpg *.jpeg *.tif *.tiff *.webp *.bmp *.tga *.gif);;All files (*)"));
    if (!file.empty()) {
        run(
            "Opening " + shownName(file),
            [file, loaded](const LoadControl& control) {
                return [loaded, image = loadImage(file, control)] { loaded(image); };
            },
            workspace_->complain);
    }
}

} // namespace lamina::viewer
