#include "user.hpp"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMimeData>
#include <QSlider>
#include <QTabBar>
#include <QTest>

namespace lamina::viewer {
namespace {

template <class Child, class Test>
Child& childOf(const QWidget& parent, const QString& name, Test isWanted) {
    for (Child* child : parent.findChildren<Child*>()) {
        if (isWanted(*child)) {
            return *child;
        }
    }
    throw std::runtime_error("the window does not offer " + name.toStdString());
}

} // namespace

User::User(const QStringList& files, OptionValues options) : window(workspace, std::move(options)) {
    Paths paths;
    for (const QString& file : files) {
        paths.push_back(toPath(file));
    }
    dialogWatch_.callOnTimeout([this] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog != nullptr && reply_) {
            std::exchange(reply_, {})(*dialog);
        }
    });
    dialogWatch_.start(10);
    window.resize(900, 640);
    window.show();
    if (!QTest::qWaitForWindowExposed(&window)) {
        throw std::runtime_error("the window did not appear");
    }
    window.opener().open(paths);
    wait();
}

QPoint User::pixelOf(const SceneView& view, const glm::dvec3& world) {
    return Lens(view.camera().value(), toVector(view.size())).pixelOf(world).value().toPoint();
}

QString User::messages() const {
    const auto* text = window.findChild<QPlainTextEdit*>();
    return text->isVisible() ? text->toPlainText() : "";
}

QWidget& User::findWidget(const QString& name) const {
    return childOf<QWidget>(window, name, [&](const QWidget& widget) {
        return widget.isVisible() && widget.accessibleName() == name;
    });
}

void User::wait() const {
    QTest::qWait(1);
    if (!QTest::qWaitFor([this] { return window.idle(); }, 120'000)) {
        throw std::runtime_error("the window does not come to rest");
    }
}

void User::key(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    // No window manager hands the focus back after a dialog.
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) {
        throw std::runtime_error("the window does not get the focus");
    }
    view().setFocus();
    QTest::keyClick(&view(), key, modifiers);
    wait();
}

void User::click(QWidget& widget, QPoint at, Qt::MouseButton button) const {
    QTest::mouseClick(&widget, button, {}, at);
    wait();
}

void User::drag(QWidget& widget, QPoint from, QPoint by, Qt::MouseButton button) const {
    QTest::mousePress(&widget, button, {}, from);
    for (const QPoint at : {from + by / 2, from + by}) {
        QMouseEvent move(QEvent::MouseMove, at, widget.mapToGlobal(at), Qt::NoButton, button, {});
        QApplication::sendEvent(&widget, &move);
    }
    QTest::mouseRelease(&widget, button, {}, from + by);
    wait();
}

void User::roll(QWidget& widget, QPoint at, int notches) const {
    QWheelEvent wheel(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&widget, &wheel);
    wait();
}

void User::press(const QString& buttonText) const {
    auto& button = childOf<QAbstractButton>(window, buttonText, [&](const QAbstractButton& one) {
        return one.isVisible() && one.isEnabled() && one.text() == buttonText;
    });
    click(button, {10, button.height() / 2});
}

void User::choose(const QString& name, const QString& item) const {
    auto& box = find<QComboBox>(name);
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(box.findText(item), 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    wait();
}

void User::slide(const QString& name, double share) const {
    auto& slider = find<QSlider>(name);
    slider.setValue(qRound(share * slider.maximum()));
    wait();
}

void User::type(const QString& name, const QString& text) const {
    QWidget& box = find(name);
    box.setFocus();
    QTest::keyClick(&box, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&box, text);
    QTest::keyClick(&box, Qt::Key_Return);
    wait();
}

void User::trigger(const QString& actionText) const {
    childOf<QAction>(window, actionText, [&](const QAction& action) {
        return action.isEnabled() && action.text().remove('&') == actionText;
    }).trigger();
    wait();
}

void User::openTab(const QString& text) const {
    QTabBar& tabs = *window.findChild<QTabBar*>();
    for (int tab = 0; tab < tabs.count(); ++tab) {
        if (tabs.tabText(tab) == text) {
            click(tabs, tabs.tabRect(tab).center());
        }
    }
}

void User::drop(const QString& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QApplication::sendEvent(&window, &release);
    wait();
}

void User::answer(std::function<void(QDialog&)> reply) {
    reply_ = std::move(reply);
}

void User::answerWithFile(const QString& file) {
    answer([file](QDialog& dialog) {
        dynamic_cast<QFileDialog&>(dialog).setOption(QFileDialog::DontConfirmOverwrite);
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(file);
        dialog.accept();
    });
}

} // namespace lamina::viewer
