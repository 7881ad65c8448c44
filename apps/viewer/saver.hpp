#pragma once

#include "opener.hpp"
#include "views/scene_view.hpp"

namespace lamina::viewer {

/// Writes pictures, turntables and scene files of what a view shows. It never writes a picture
/// over a file that was read.
class Saver {
public:
    Saver(Workspace& workspace, TaskBar& tasks, const Opener& opener, SceneView& view);

    void savePicture();
    /// Without a question, under a new name in the user's pictures.
    void saveScreenshot();
    void saveTurntable();
    /// These two return whether the scene was saved. The first asks for a name only once.
    bool saveScene();
    bool saveSceneAs();
    /// Offers to save unsaved edits. False if the user would rather go on.
    bool mayDiscard();

private:
    /// With the view's camera and the size of its pictures.
    Scene sceneInView() const;
    /// The same, with what only pictures can hold.
    Scene sceneToDraw() const;
    QString stem() const;
    std::filesystem::path ask(const QString& title, const QStringList& filters) const;
    bool sparesInputs(const Paths& outputs) const;
    void writePicture(const std::filesystem::path& file);
    bool writeScene(const std::filesystem::path& file);

    Workspace* workspace_;
    TaskBar* tasks_;
    const Opener* opener_;
    SceneView* view_;
    std::filesystem::path sceneFile_;
    int screenshots_ = 0;
};

} // namespace lamina::viewer
