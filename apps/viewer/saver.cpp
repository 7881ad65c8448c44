#include "saver.hpp"

#include "views/atlas_colors.hpp"

#include <lamina/animation.hpp>

#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>
#include <QStandardPaths>

#include <algorithm>

namespace lamina::viewer {

Saver::Saver(Workspace& workspace, TaskBar& tasks, const Opener& opener, SceneView& view)
    : workspace_(&workspace), tasks_(&tasks), opener_(&opener), view_(&view) {
    workspace.document.opened.connect(&view, [this] { sceneFile_.clear(); });
}

Scene Saver::sceneInView() const {
    Scene scene = workspace_->document.scene();
    scene.camera = view_->camera().value_or(scene.camera);
    scene.resolution = workspace_->pictureSize.value_or(view_->resolution());
    return scene;
}

Scene Saver::sceneToDraw() const {
    return workspace_->colorByTexture ? coloredByTexture(sceneInView()) : sceneInView();
}

QString Saver::stem() const {
    return shownName(opener_->current()).remove(QRegularExpression(R"((\.lamina|\.nii)?\.\w+$)"));
}

/// Each filter ends in "(*.extension)". Empty if the user declines.
std::filesystem::path Saver::ask(const QString& title, const QStringList& filters) const {
    QFileDialog dialog(view_, title, toString(absolute(opener_->current()).parent_path()));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    // The dialog adds the suffix itself, so that it asks about the file that will be replaced.
    const auto useFilter = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1).chopped(1));
    };
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useFilter);
    useFilter(filters.front());
    dialog.selectFile(stem() + '.' + dialog.defaultSuffix());
    return dialog.exec() == QDialog::Accepted ? toPath(dialog.selectedFiles().front()) : "";
}

bool Saver::sparesInputs(const Paths& outputs) const {
    const auto isInput = [&](const std::filesystem::path& output) {
        std::error_code ignored;
        return exists(output, ignored) &&
               std::ranges::any_of(workspace_->inputs, [&](const auto& input) {
                   return equivalent(input, output, ignored);
               });
    };
    const auto clash = std::ranges::find_if(outputs, isInput);
    if (clash != outputs.end()) {
        workspace_->complain(shown(clash->native()) +
                             " is one of the input files, and Lamina does not write over those.");
    }
    return clash == outputs.end();
}

void Saver::writePicture(const std::filesystem::path& file) {
    // A renderer of its own, as `lamina render` has, leaves the view free meanwhile.
    tasks_->run(
        "Saving " + shownName(file),
        [file, scene = sceneToDraw(), engine = workspace_->engine,
         say = workspace_->say](const TaskControl& control) {
            lamina::savePicture(Renderer(engine).render(scene, control.stop), file);
            return [say, file, size = scene.resolution] {
                say(QString("Saved %1 × %2 pixels as ").arg(size.x).arg(size.y) +
                    shown(file.native()));
            };
        },
        workspace_->complain);
}

void Saver::savePicture() {
    const auto file = ask("Save a picture", {"PNG (*.png)", "JPEG (*.jpg)", "WebP (*.webp)"});
    if (!file.empty() && sparesInputs({file})) {
        writePicture(file);
    }
}

void Saver::saveScreenshot() {
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::PicturesLocation) +
                      "/Lamina");
    folder.mkpath(".");
    // The count only grows, because an earlier screenshot may not be on the disk yet.
    QString name;
    do {
        name = stem() + '_' + QString::number(++screenshots_) + ".png";
    } while (folder.exists(name));
    writePicture(toPath(folder.filePath(name)));
}

void Saver::saveTurntable() {
    constexpr int frames = 90;
    const auto file = ask("Save a turntable", {"GIF (*.gif)", "MP4, through ffmpeg (*.mp4)"});
    if (file.empty() || !sparesInputs(animationFiles(file, frames))) {
        return;
    }
    Scene scene = sceneToDraw();
    // The view's own up leans as soon as it has been turned.
    scene.up = scene.upDirection();
    RendererOptions engine = workspace_->engine;
    engine.expectedFrames = frames;
    tasks_->run(
        "Saving " + shownName(file),
        [file, scene, engine, say = workspace_->say](const TaskControl& control) {
            Renderer renderer(engine);
            saveAnimation(turntable(renderer, scene, frames), file,
                          {engine.threads, control.stop, control.onProgress});
            return [say, file] { say("Saved " + shown(file.native())); };
        },
        workspace_->complain);
}

bool Saver::writeScene(const std::filesystem::path& file) {
    try {
        lamina::saveScene(sceneInView(), file);
    } catch (const std::exception& error) {
        workspace_->complain(shown(error.what()));
        return false;
    }
    sceneFile_ = file;
    rememberRecent(file);
    workspace_->document.history().setClean();
    workspace_->say("Saved " + shown(file.native()) +
                    (workspace_->colorByTexture ? ", without the colours by texture" : ""));
    return true;
}

bool Saver::saveScene() {
    return sceneFile_.empty() ? saveSceneAs() : writeScene(sceneFile_);
}

bool Saver::saveSceneAs() {
    const auto file = ask("Save the scene", {"Lamina scene (*.lamina.json)"});
    if (!file.empty() && file.extension() != ".json") {
        workspace_->complain("A scene file's name must end in .lamina.json.");
        return false;
    }
    // The scene file that was opened is the one input that is meant to be saved again.
    std::error_code ignored;
    return !file.empty() &&
           (equivalent(file, opener_->current(), ignored) || sparesInputs({file})) &&
           writeScene(file);
}

bool Saver::mayDiscard() {
    if (workspace_->document.history().isClean()) {
        return true;
    }
    QMessageBox box(QMessageBox::NoIcon, "Unsaved edits",
                    "Save your edits to " + shownName(opener_->current()) + " as a scene file?",
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, view_);
    box.setTextFormat(Qt::PlainText);
    const int answer = box.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && saveScene());
}

} // namespace lamina::viewer
