#include "batch/batch.hpp"
#include "input.hpp"

#include <CLI/CLI.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <cstdio>
#include <format>
#include <print>

namespace lamina::cli {
namespace {

enum ExitStatus { Done, Failed, WrongUsage };

/// The library's settings become options of `command`; with `onlyGroup`, just some of them.
void addSettings(CLI::App& command, Request& request, std::string_view onlyGroup = {}) {
    for (const Option& setting : options()) {
        if (!onlyGroup.empty() && setting.group != onlyGroup) {
            continue;
        }
        const std::string flag = "--" + setting.name;
        CLI::Option* option = setting.form == Option::Form::Flag
                                  ? command.add_flag(flag)
                                  : command.add_option(flag)->type_name(setting.valueName);
        option->description(setting.help)
            ->group(setting.group)
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
        option->each([&request, &setting](const std::string& text) {
            request.options.emplace_back(setting.name, text);
        });
        if (setting.form == Option::Form::List) {
            option->expected(1, -1)->allow_extra_args();
        }
    }
}

void addEngine(CLI::App& command, Request& request) {
    const auto setBackend = [&request](const std::string& name) {
        request.engine.backend = std::map<std::string, Backend>{
            {"auto", Backend::Auto},
            {"cpu", Backend::Cpu},
            {"gl", Backend::Gl}}.at(name);
    };
    command
        .add_option_function<std::string>("--backend", setBackend,
                                          "auto, the default, takes a GPU only for many frames")
        ->check(CLI::IsMember({"auto", "cpu", "gl"}).description(""))
        ->type_name("auto|cpu|gl")
        ->group("Engine");
    command
        .add_option("--threads", request.engine.threads,
                    "How many threads to use at most; all cores by default")
        ->check(CLI::Range(0, 1 << 16).description(""))
        ->type_name("N")
        ->group("Engine");
}

CLI::Option* addFiles(CLI::App& command, Request& request) {
    const auto set = [&request](const std::vector<std::string>& names) {
        request.files.assign(names.begin(), names.end());
    };
    return command
        .add_option_function<std::vector<std::string>>(
            "FILE", set, "Models, volumes and scene files, which make one scene")
        ->type_name("");
}

CLI::Option* addPath(CLI::App& command, const std::string& name, std::filesystem::path& path,
                     const std::string& help) {
    return command
        .add_option_function<std::string>(
            name, [&path](const std::string& text) { path = text; }, help)
        ->type_name("PATH");
}

CLI::Option* addPoint(CLI::App& command, std::optional<glm::dvec3>& point,
                      const std::string& help) {
    const auto set = [&point](const std::string& text) {
        point = glm::make_vec3(parseNumbers("at", text, 3).data());
    };
    return command.add_option_function<std::string>("--at", set, help)->type_name("X,Y,Z");
}

void addAnimation(CLI::App& command, Request& request, const std::string& name,
                  const std::string& help) {
    CLI::Option* frames =
        command
            .add_option(name, request.frames,
                        help + ", as .gif, .mp4, or pictures with {frame} in their name")
            ->check(CLI::Range(1, 100'000).description(""))
            ->type_name("FRAMES");
    const auto setRate = [&request](const std::string& text) {
        request.framesPerSecond = parseNumbers("fps", text, 1)[0];
    };
    command
        .add_option_function<std::string>(
            "--fps", setRate, "Frames a second; by default a loop lasts about four seconds")
        ->check(CLI::Range(0.1, 50.0).description(""))
        ->type_name("RATE")
        ->needs(frames);
}

/// A command that opens files and draws them.
CLI::App& addDrawingCommand(CLI::App& app, Request& request, const std::string& name,
                            const std::string& help) {
    CLI::App& command = *app.add_subcommand(name, help);
    addFiles(command, request)->required();
    addPath(command, "-o,--output", request.output,
            "The picture to write: .png, .jpg, .webp, or - for PNG on standard output");
    addSettings(command, request);
    addEngine(command, request);
    return command;
}

CLI::App& addBatch(CLI::App& app, Request& request, BatchRequest& batch) {
    CLI::App& command =
        addDrawingCommand(app, request, "batch", "Draw a picture of each scan in folders");
    command.get_option("FILE")->description("Folders to search, and files");
    command.get_option("--output")
        ->description(
            "The pictures to write, such as 'out/{name}.png'; {name} keeps the scan's folders");
    addAnimation(command, request, "--turntable", "One turn about the up axis");
    addPath(command, "--report", batch.report,
            "Also write how each scan went, as .jsonl, or - for standard output");
    addPath(command, "--contact-sheet", batch.contactSheet,
            "Also write an .html page of all the pictures");
    command
        .add_option("--shard", batch.shard,
                    "Do share I of N, counted from 0; auto asks mpirun or Slurm")
        ->type_name("I/N|auto");
    command.add_flag("--force", batch.force, "Also draw the pictures that are up to date");
    return command;
}

ExitStatus run(int argc, char** argv) {
    CLI::App app("Lamina draws surface scans and volume scans, with or without a GPU.", "lamina");
    app.set_version_flag("--version", "lamina " LAMINA_VERSION);
    app.require_subcommand(0, 1);
    app.option_defaults()->take_last();
    app.get_formatter()->column_width(36);
    Request request;
    ExitStatus status = Done;

    CLI::App& demo = *app.add_subcommand("demo", "Write a sample scan and CT, and render them");
    addPath(demo, "-o,--output", request.output,
            "The folder to write into; lamina-demo by default");
    addEngine(demo, request);
    demo.callback([&] { runDemo(request); });

    std::filesystem::path sceneFile;
    CLI::App& render = addDrawingCommand(app, request, "render", "Draw a picture");
    addPath(render, "--save-scene", sceneFile, "Also write the files and options as a scene file");
    addAnimation(render, request, "--turntable", "One turn about the up axis");
    render.callback([&] { runRender(request, sceneFile); });

    std::string plane = "axial";
    Slice view;
    CLI::App& slice = addDrawingCommand(app, request, "slice", "Draw flat views through volumes");
    slice
        .add_option("--plane", plane,
                    "axial, the default, coronal, sagittal, all, or a normal NX,NY,NZ")
        ->type_name("PLANE");
    addPoint(slice, view.at,
             "A world point in the plane; by default the middle of the first volume");
    slice
        .add_option("--thickness", view.thickness,
                    "Show the mean of a slab, or what --mode mip or minip finds in it")
        ->check(CLI::NonNegativeNumber.description(""))
        ->type_name("MM");
    slice.add_flag_callback(
        "--no-annotations", [&] { view.annotations = false; },
        "Leave out the letters and the scale bar");
    addAnimation(slice, request, "--sweep", "Slices from one end of the volume to the other");
    slice.callback([&] { runSlice(request, plane, view); });

    BatchRequest many;
    addBatch(app, request, many).callback([&] {
        status = runBatch(request, many) ? Done : Failed;
    });

    CLI::App& window = *app.add_subcommand("view", "Open a window");
    addFiles(window, request);
    addSettings(window, request);
    addEngine(window, request);
    window.callback([&] { runView(request); });

    InfoRequest facts;
    CLI::App& info = *app.add_subcommand("info", "Describe files, presets or back ends");
    addFiles(info, request);
    info.add_flag("--json", request.json, "Print JSON");
    addPoint(info, facts.at, "Also give each volume's value at this world position");
    info.add_flag("--presets", facts.presets, "List the transfer function presets");
    info.add_flag("--backends", facts.backends, "Give each back end's renderer and limits");
    info.add_flag("--schema", facts.schema, "Print the JSON Schema of scene files");
    addSettings(info, request, "Reading");
    addEngine(info, request);
    info.callback([&] { runInfo(request, facts); });

    int frames = 8;
    CLI::App& bench = addDrawingCommand(
        app, request, "bench", "Time loading, the first picture, and one turn about the up axis");
    bench.add_option("--frames", frames, "The frames of the turn; 8 by default")
        ->check(CLI::Range(0, 1 << 20).description(""))
        ->type_name("N");
    bench.add_flag("--json", request.json, "Print JSON");
    bench.callback([&] { runBench(request, frames); });

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& helpOrVersion) {
        app.exit(helpOrVersion);
        return Done;
    } catch (const CLI::ParseError& error) {
        throw OptionError(std::format("{}; see lamina --help", error.what()));
    }
    if (app.get_subcommands().empty()) {
        std::print(stderr, "{}", app.help());
        throw OptionError("a command is needed");
    }
    return status;
}

int report(const char* cause, ExitStatus status) {
    // std::print would throw if standard error were closed.
    static_cast<void>(std::fprintf(stderr, "lamina: %s\n", cause));
    return status;
}

} // namespace
} // namespace lamina::cli

int main(int argc, char** argv) {
    using namespace lamina::cli;
    try {
        const ExitStatus status = run(argc, argv);
        return std::fflush(stdout) == 0 ? status
                                        : report("cannot write to standard output", Failed);
    } catch (const lamina::OptionError& error) {
        return report(error.what(), WrongUsage);
    } catch (const std::exception& error) {
        return report(causeOf(error).c_str(), Failed);
    }
}
