#include "theme.hpp"
#include "window.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QFile>

#include <algorithm>
#include <cstdio>
#include <span>

namespace lamina::viewer {
namespace {

struct Launch {
    Paths files;
    OptionValues options;
    RendererOptions engine;
};

/// `lamina view` has checked the arguments, and spells each as `--name=value`. Throws OptionError.
Launch parseArguments(std::span<char*> words) {
    QCommandLineParser parser;
    parser.addOptions({{"backend", "", "NAME", "auto"}, {"threads", "", "N", "0"}});
    QStringList arguments;
    for (const char* word : words) {
        arguments << QFile::decodeName(word);
    }
    for (const Option& option : options()) {
        const QString name = QString::fromStdString(option.name);
        parser.addOption({name, "", "VALUE"});
        if (option.form == Option::Form::Flag) {
            std::ranges::replace(arguments, "--" + name, "--" + name + "=true");
        }
    }
    if (!parser.parse(arguments)) {
        throw OptionError(parser.errorText().toStdString() + " See lamina view --help");
    }
    Launch launch;
    for (const Option& option : options()) {
        for (const QString& value : parser.values(QString::fromStdString(option.name))) {
            launch.options.emplace_back(option.name, toPath(value));
        }
    }
    // The original bytes, since a file's name need not be UTF-8.
    for (const QString& name : parser.positionalArguments()) {
        launch.files.emplace_back(words[arguments.indexOf(name, 1)]);
    }
    const auto backend = QStringList{"auto", "cpu", "gl"}.indexOf(parser.value("backend"));
    if (backend < 0) {
        throw OptionError("--backend: expected auto, cpu or gl");
    }
    launch.engine = {static_cast<Backend>(backend), parser.value("threads").toUShort()};
    // With no files, this only checks the values.
    loadScene({}, launch.options);
    return launch;
}

int fail(const char* cause, int status) {
    static_cast<void>(std::fprintf(stderr, "lamina: %s\n", cause));
    return status;
}

/// Qt aborts when it cannot reach a display, and blames its plugins.
void exitWithoutDisplay(QtMsgType type, const QMessageLogContext& /*context*/,
                        const QString& /*message*/) {
    if (type == QtFatalMsg) {
        std::_Exit(fail("there is no display to open a window on; lamina render FILE -o "
                        "picture.png draws without one",
                        1));
    }
}

} // namespace
} // namespace lamina::viewer

int main(int argc, char** argv) {
    using namespace lamina::viewer;
    try {
        const Launch launch = parseArguments({argv, static_cast<std::size_t>(argc)});
        qInstallMessageHandler(exitWithoutDisplay);
        int programNameOnly = 1;
        const QApplication application(programNameOnly, argv);
        qInstallMessageHandler(nullptr);
        setUpApplication();

        Workspace workspace(launch.engine);
        Window window(workspace, launch.options);
        window.opener().open(launch.files);
        window.show();
        return QApplication::exec();
    } catch (const lamina::OptionError& error) {
        return fail(error.what(), 2);
    } catch (const std::exception& error) {
        return fail(error.what(), 1);
    }
}
