#include "window_test.hpp"

#include "panels/curve_editor.hpp"
#include "theme.hpp"
#include "user.hpp"

#include <QApplication>
#include <QMessageBox>
#include <QProcess>
#include <QStatusBar>
#include <QTemporaryDir>
#include <QTest>
#include <QTreeWidget>

namespace lamina::viewer {
namespace {

void writeFile(const QString& name, const QByteArray& contents) {
    saveFile(std::array{std::as_bytes(std::span(contents))}, toPath(name));
}

/// 32³ voxels of 2 mm. Those from 8 to 23 hold 200, and half of that at the second time point.
QByteArray cubeVolume() {
    QByteArray file = "NRRD0004\ntype: uint8\ndimension: 4\nsizes: 32 32 32 2\nspace: LPS\n"
                      "space directions: (2,0,0) (0,2,0) (0,0,2) none\nencoding: raw\n\n";
    for (int i = 0; i < 2 * 32 * 32 * 32; ++i) {
        const auto inside = [i](int stride) {
            return i / stride % 32 >= 8 && i / stride % 32 < 24;
        };
        file += static_cast<char>(inside(1) && inside(32) && inside(1024) ? 200 >> (i / 32768) : 0);
    }
    return file;
}

QColor middleOf(const QImage& image) {
    return image.pixelColor(image.rect().center());
}

/// Runs the command-line program, and returns its exit status and its errors.
std::pair<int, QString>
runLamina(const QStringList& arguments,
          const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment()) {
    QProcess program;
    program.setProcessEnvironment(environment);
    program.start(QCoreApplication::applicationDirPath() + "/lamina", arguments);
    program.waitForFinished(-1);
    return {program.exitCode(), program.readAllStandardError()};
}

} // namespace

void WindowTest::initTestCase() {
    setUpApplication();
    writeFile("cube.nrrd", cubeVolume());
    writeFile("square.obj", "mtllib square.mtl\nusemtl m\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 "
                            "0\nvt 0.5 0.5\nf 1/1 2/1 3/1 4/1\n");
    writeFile("square.mtl", "newmtl m\nmap_Kd red.png\n");
    savePicture({{1, 1}, {Rgba(200, 0, 0, 255)}}, "red.png");
    savePicture({{1, 1}, {Rgba(0, 0, 200, 255)}}, "blue.png");
}

void WindowTest::movesTheCameraAndThenRests() {
    User user({"square.obj"});
    SceneView& view = user.view();
    QCOMPARE(middleOf(user.picture()), QColor(200, 0, 0));
    const glm::dvec3 point(1.5, 1.25, 0);
    const QPoint pixel = User::pixelOf(view, point);
    const int side = pixel.x() - User::pixelOf(view, {1, 1, 0}).x();
    user.roll(view, pixel, -3);
    QVERIFY((User::pixelOf(view, point) - pixel).manhattanLength() <= 2);
    QVERIFY(pixel.x() - User::pixelOf(view, {1, 1, 0}).x() < 0.7 * side);
    user.drag(view, pixel, {-40, 30}, Qt::MiddleButton);
    QVERIFY((User::pixelOf(view, point) - pixel - QPoint(-40, 30)).manhattanLength() <= 2);
    QTest::mouseDClick(&view, Qt::LeftButton, {}, User::pixelOf(view, point));
    QTRY_VERIFY_WITH_TIMEOUT(glm::distance(*view.camera()->focalPoint, point) < 0.02, 30'000);
    user.drag(view, {100, 100}, {100, 0});
    QVERIFY(view.camera()->position->x < point.x - 1);
    user.key(Qt::Key_7);
    QVERIFY(glm::normalize(*view.camera()->position - *view.camera()->focalPoint).y > 0.999);
    user.key(Qt::Key_5);
    QVERIFY(view.camera()->orthographic);

    QCOMPARE(user.picture().size(), view.size());
    const qint64 last = user.picture().cacheKey();
    QTest::qWait(250);
    QCOMPARE(user.picture().cacheKey(), last);
    QVERIFY(user.workspace.document.history().isClean());
}

void WindowTest::editsCropsSavesAndReopens() {
    User user({"cube.nrrd"}, {{"tf", "grey"}});
    const QImage before = user.picture();
    auto& editor = user.find<CurveEditor>("Transfer function");
    const QPoint top = editor.pixelOf({200, 1}).toPoint();
    user.drag(editor, top, editor.pixelOf({200, 0.04}).toPoint() - top);
    const auto& look = std::get<Medium>(user.scene().objects[0].content).classification;
    QVERIFY(std::abs(std::get<TransferFunction>(look.function).opacity(200) - 0.04) < 0.01);
    QVERIFY(middleOf(user.picture()).red() < middleOf(before).red() - 30);
    user.key(Qt::Key_Z, Qt::ControlModifier);
    QCOMPARE(user.picture(), before);
    user.key(Qt::Key_Y, Qt::ControlModifier);

    user.openTab("Cut");
    user.press("Crop box");
    user.roll(user.view(), user.view().rect().center(), -3);
    const QPoint handle = User::pixelOf(user.view(), {62, 31, 31});
    const QPoint goal = User::pixelOf(user.view(), {25, 31, 31});
    user.drag(user.view(), handle, goal - handle);
    QVERIFY(std::abs(user.scene().crop->high.x - 25) < 0.5);
    QCOMPARE(middleOf(user.picture()), user.picture().pixelColor(0, 0));
    QVERIFY(user.picture().pixel(goal - QPoint(10, 0)) != user.picture().pixel(0, 0));

    user.answer(
        [](QDialog& box) { dynamic_cast<QMessageBox&>(box).button(QMessageBox::Cancel)->click(); });
    QVERIFY(!user.window.close());
    user.answerWithFile("saved");
    user.key(Qt::Key_S, Qt::ControlModifier);
    user.answerWithFile("window.png");
    user.trigger("Save a picture…");
    QCOMPARE(runLamina({"render", "saved.lamina.json", "-o", "command.png"}).first, 0);
    QCOMPARE(QImage("command.png"), QImage("window.png"));
    QVERIFY(user.window.close());

    User again({"saved.lamina.json"});
    QCOMPARE(again.scene().crop->high.x, user.scene().crop->high.x);
    QCOMPARE(again.view().camera()->position, user.view().camera()->position);
    QCOMPARE(middleOf(again.picture()), middleOf(user.picture()));
}

void WindowTest::linksSlicesAndMeasuresOnThem() {
    User user({"cube.nrrd"});
    user.key(Qt::Key_S);
    auto& axial = user.find<SliceView>("Axial");
    const auto at = [&](double x, double y) {
        return toPoint(axial.frame().pixelOf({x, y, 0})).toPoint();
    };
    user.click(axial, at(20, 40));
    QVERIFY(std::abs(user.find<SliceView>("Sagittal").frame().center.x - 20) < 0.3);
    QVERIFY(std::abs(user.find<SliceView>("Coronal").frame().center.y - 40) < 0.3);
    user.roll(axial, at(20, 40), 3);
    QCOMPARE(axial.frame().center.z, 38.0);
    QVERIFY(user.window.statusBar()->currentMessage().endsWith("cube.nrrd: 200"));
    const int bright = axial.grab().toImage().pixelColor(at(30, 30)).red();
    user.drag(axial, {20, 20}, {0, 120}, Qt::RightButton);
    QVERIFY(axial.grab().toImage().pixelColor(at(30, 30)).red() < bright - 50);

    user.key(Qt::Key_M);
    user.click(axial, at(10, 10));
    user.click(axial, at(40, 50));
    QVERIFY(std::abs(user.find<QLabel>("Distances").text().section(' ', -2, -2).toDouble() - 50) <
            0.5);

    user.openTab("Look");
    user.type("Time point", "1");
    QCOMPARE(std::get<Medium>(user.scene().objects[0].content).volume.range().y, 100.0);
}

void WindowTest::placesMeasuresAndLayersASurface() {
    User user({"square.obj"});
    user.answerWithFile("blue.png");
    user.trigger("Projected from this view…");
    QCOMPARE(middleOf(user.picture()), QColor(0, 0, 200));
    user.slide("Strength", 0.25);
    QCOMPARE(middleOf(user.picture()), QColor(150, 0, 50));
    user.key(Qt::Key_C);
    QVERIFY(middleOf(user.picture()).green() > 100);

    user.openTab("Place");
    user.type("Scale", "0.5");
    QCOMPARE(user.scene().bounds().low.x, 0.5);
    user.openTab("Measure");
    user.click(user.view(), User::pixelOf(user.view(), {0.6, 0.7, 0}));
    user.click(user.view(), User::pixelOf(user.view(), {1.4, 1.3, 0}));
    QVERIFY(std::abs(user.find<QLabel>("Distances").text().section(' ', -2, -2).toDouble() - 1) <
            0.01);

    user.answerWithFile("red.png");
    user.trigger("Save a picture…");
    QVERIFY(user.messages().contains("input files"));
    QCOMPARE(QImage("red.png").size(), QSize(1, 1));
    user.workspace.pictureSize = {24, 16};
    user.answerWithFile("turn.gif");
    user.trigger("Save a turntable…");
    QCOMPARE(loadImage("turn.gif").size(), glm::ivec2(24, 16));
}

void WindowTest::showsMovesAndRestacksASurface() {
    User user({}, {{"background-color", "0,0,0"}});
    user.answerWithFile("square.obj");
    user.key(Qt::Key_O, Qt::ControlModifier);
    const QImage first = user.picture();
    const auto seen = [&] {
        return user.picture().pixelColor(User::pixelOf(user.view(), {1.3, 0.9, 0}));
    };
    user.answerWithFile("blue.png");
    user.trigger("Over the texture coordinates…");
    user.choose("Layer mode", "Add");
    QCOMPARE(seen(), QColor(200, 0, 200));
    user.press("Down");
    QCOMPARE(seen(), QColor(200, 0, 0));
    user.press("Remove");
    user.slide("Opacity", 0.5);
    QCOMPARE(seen(), QColor(100, 0, 0));
    user.slide("Opacity", 1);
    user.key(Qt::Key_W);
    QVERIFY(user.picture() != first);
    user.key(Qt::Key_W);

    user.key(Qt::Key_3);
    QVERIFY(user.view().camera()->position->x > 2);
    user.key(Qt::Key_1);
    QVERIFY(user.view().camera()->position->z > 2);
    user.roll(user.view(), {50, 50}, 2);
    user.key(Qt::Key_Return);
    QCOMPARE(user.picture(), first);

    user.openTab("Place");
    user.type("Move Y", "0.25");
    user.type("Turn Y", "90");
    QVERIFY(glm::distance(user.scene().bounds().low, {1, 0.25, -1}) < 1e-6);
    user.press("Put back");
    user.find<QTreeWidget>("Objects").topLevelItem(0)->setCheckState(0, Qt::Unchecked);
    user.wait();
    QCOMPARE(seen(), QColor(0, 0, 0));
}

void WindowTest::changesAndCutsAVolume() {
    User user({"cube.nrrd"}, {{"background-color", "0,0,0"}});
    user.openTab("Measure");
    user.click(user.view(), User::pixelOf(user.view(), {22, 15, 25}));
    user.click(user.view(), User::pixelOf(user.view(), {38, 15, 37}));
    QVERIFY(std::abs(user.find<QLabel>("Distances").text().section(' ', -2, -2).toDouble() - 20) <
            0.5);

    user.openTab("Look");
    user.choose("Preset", "hot");
    const QColor hot = middleOf(user.picture());
    QVERIFY(hot.red() > hot.blue() + 30);
    user.slide("Alpha threshold", 0.99);
    QVERIFY(middleOf(user.picture()).blue() > hot.blue() + 30);
    user.choose("Mode", "Minimum (MinIP)");
    QCOMPARE(middleOf(user.picture()), QColor(0, 0, 0));
    user.choose("Mode", "Composite");

    user.openTab("Cut");
    user.press("Clip plane");
    user.press("X");
    const glm::dvec4 plane = user.scene().clipPlanes.at(0);
    const QPoint handle = User::pixelOf(user.view(), {31, 31, 31});
    user.drag(user.view(), handle,
              User::pixelOf(user.view(), {31 + (8 * plane.x), 31, 31}) - handle);
    QVERIFY(std::abs(user.scene().clipPlanes.at(0).w - plane.w - 8) < 0.5);
    QCOMPARE(middleOf(user.picture()), QColor(0, 0, 0));
}

void WindowTest::alignsASurfaceToAVolume() {
    User user({"cube.nrrd", "square.obj"}, {{"mode", "iso"}, {"iso-value", "100"}});
    user.openTab("Align");
    auto& surface = user.find<SceneView>("Surface to align");
    // The square goes onto the cube's front, which reaches from 15 to 47 at y = 15.
    for (const glm::dvec2 point : {glm::dvec2(0.3, 0.3), {1.7, 0.3}, {1, 1.7}}) {
        user.click(surface, User::pixelOf(surface, {point, 0}));
        user.click(user.view(),
                   User::pixelOf(user.view(), {15 + (16 * point.x), 15, 15 + (16 * point.y)}));
    }
    QVERIFY(user.find<QLabel>("Residual").text().startsWith("Residual 0"));
    user.press("Move the surface");
    const Box placed = user.scene().objects[1].bounds();
    QVERIFY(glm::distance(placed.low, {15, 15, 15}) < 0.7);
    QVERIFY(glm::distance(placed.high, {47, 15, 47}) < 0.7);
}

void WindowTest::stepsThroughAFolderAndReportsBadFiles() {
    QDir().mkdir("steps");
    writeFile("steps/s2.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    writeFile("steps/s9.obj", "v 0 0 0\nf 1 2 3\n");
    writeFile("steps/s10.nrrd", cubeVolume());
    User user;
    user.drop("steps/s2.obj");
    QCOMPARE(recentFiles().at(0).filename(), "s2.obj");
    user.key(Qt::Key_Right);
    QVERIFY(user.messages().contains("s9.obj"));
    QCOMPARE(user.scene().objects.at(0).name, "s2.obj");
    user.key(Qt::Key_Right);
    QCOMPARE(user.scene().objects.at(0).name, "s10.nrrd");
    QVERIFY(user.messages().contains("2 time points"));

    user.window.opener().open({"square.obj"});
    user.press("Cancel");
    QCOMPARE(user.scene().objects.at(0).name, "s10.nrrd");
}

void WindowTest::asksForTheSizeOfARawFile() {
    writeFile("block.raw", cubeVolume().right(32768));
    User user;
    user.answer([](QDialog& dialog) { QTest::keyClick(&dialog, Qt::Key_Return); });
    user.drop("block.raw");
    QCOMPARE(std::get<Medium>(user.scene().objects.at(0).content).volume->size, glm::ivec3(32));
}

void WindowTest::pointsToRenderWithoutADisplay() {
    QProcessEnvironment headless = QProcessEnvironment::systemEnvironment();
    headless.remove("DISPLAY");
    const auto [status, errors] = runLamina({"view", "square.obj", "--wireframe"}, headless);
    QCOMPARE(status, 1);
    QVERIFY(errors.contains("no display") && errors.contains("lamina render"));
    QCOMPARE(runLamina({"view", "--opacity", "7"}, headless).first, 2);
}

} // namespace lamina::viewer

int main(int argc, char** argv) {
    // The user's own settings and recent files stay as they are.
    const QTemporaryDir home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) {
        qputenv(name, home.path().toLocal8Bit());
    }
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    QDir::setCurrent(home.path());
    lamina::viewer::WindowTest test;
    return QTest::qExec(&test, argc, argv);
}
