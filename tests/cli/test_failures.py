"""Bad input gives status 1 and wrong usage 2, with one clear line and no harm to any file."""

import os

from program import LAMINA, SMALL, ProgramTest


class Failures(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_card("card")
        self.write_steps("steps.nrrd")

    def test_bad_files(self) -> None:
        self.write("old.png", "an earlier picture")
        self.write("empty.obj", "")
        self.write("cut.nrrd", (self.folder / "steps.nrrd").read_bytes()[:-9])
        self.write("wrong.nrrd", "This is a letter.\n")
        self.write("letter.txt", "This is a letter.\n")
        self.write("index.obj", "v 0 0 0\nf 1 2 3\n")
        (self.folder / "hollow").mkdir()
        os.mkfifo(self.folder / "pipe.obj")
        names = "missing.obj empty.obj cut.nrrd wrong.nrrd letter.txt index.obj hollow pipe.obj"
        for name in names.split():
            self.refuses(1, name, "info", name)
            for command in ("render", "slice", "bench"):
                self.refuses(1, name, command, "card.obj", name, "-o", "old.png")

    def test_a_cut_texture(self) -> None:
        self.write("card-photo.png", (self.folder / "card-photo.png").read_bytes()[:-25])
        for view in ([], ["--camera-zoom-factor=2"]):
            self.refuses(1, "card-photo.png", "render", "card.obj", "-o", "a.png", *view)

    def test_wrong_usage(self) -> None:
        causes = {
            "paint": "paint",
            "info": "needs a file",
            "render -o a.png": "FILE",
            "render card.obj": "-o",
            "render card.obj -o a.txt": "a.txt",
            "render card.obj -o a.gif": "--turntable",
            "render card.obj -o a.png --turntable 4": "{frame}",
            "render card.obj -o - --turntable 4": "{frame}",
            "render card.obj -o a.gif --turntable 0": "--turntable",
            "render card.obj -o a.gif --turntable 4 --fps nan": "--fps",
            "render card.obj -o a.png --fps 10": "--turntable",
            "render card.obj -o a.png --shiny": "--shiny",
            "render card.obj -o a.png --resolution 5": "--resolution",
            "render card.obj -o a.png --resolution 16385,1": "--resolution",
            "render card.obj -o a.png --backend metal": "--backend",
            "render steps.nrrd -o a.png --technique slices3d --backend cpu": "cpu",
            "slice steps.nrrd -o a.png --plane 0,0,0": "--plane",
            "slice steps.nrrd -o a.gif --plane all --sweep 3": "--sweep",
            "bench card.obj -o -": "-o",
            "batch . -o a.png": "{name}",
            "batch . -o {name}.png --opacity much": "--opacity",
            "batch . -o {name}.png --report card.mtl": ".jsonl",
            "batch . -o {name}.png --contact-sheet card.obj": ".html",
            "batch . -o {name}.png --shard 2/2": "--shard",
            "batch . -o {name}.png --shard 1": "--shard",
        }
        for command, cause in causes.items():
            self.refuses(2, cause, *command.split())
        self.assertEqual(self.lamina(status=2), "")

    def test_no_input_is_written_over(self) -> None:
        (self.folder / "soft.png").symlink_to("card-photo.png")
        (self.folder / "hard.png").hardlink_to(self.folder / "card-photo.png")
        for name in ("card-photo.png", "./card-photo.png", "soft.png", "hard.png"):
            for command in ("render", "slice", "bench"):
                self.refuses(1, "input", command, "card.obj", "-o", name)
        self.write_card("other", image="0001.png")
        self.refuses(1, "0001.png", "render", "other.obj", "--turntable=3", "-o", "{frame}.png")
        self.refuses(1, "0001.png", "render", "card.obj", "--layer=0001.png", "-o", "0001.png")
        self.write("s.lamina.json", '{"lamina": 1, "objects": [{"file": "card.obj"}]}')
        self.refuses(1, "input", "render", "s.lamina.json", "--save-scene=s.lamina.json")

    def test_demo_leaves_other_files_alone(self) -> None:
        self.write("mine/scan.obj", "a day's work")
        self.refuses(1, "scan.obj", "demo", "-o", "mine")

    def test_outputs_that_cannot_be_written(self) -> None:
        (self.folder / "folder.png").mkdir()
        for name in ("folder.png", "nowhere/a.png"):
            self.refuses(1, name, "render", "card.obj", *SMALL, "-o", name)
        self.refuses(1, "16383", "render", "card.obj", "--resolution=16384,1", "-o", "a.webp")

    def test_a_full_disk_leaves_the_old_file(self) -> None:
        limited = ("sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh", LAMINA)
        for name, *options in (["a.png"], ["a.gif", "--turntable=2"]):
            self.write(name, "an earlier picture")
            before = self.contents()
            result = self.execute(*limited, "render", "card.obj", "-o", name, *options, status=1)
            self.assertIn(b"File too large", result.stderr)
            self.assertEqual(self.contents(), before)
        for command in ("render card.obj -o -", "info card.obj"):
            self.execute("sh", "-c", f'exec "$0" {command} >/dev/full', LAMINA, status=1)

    def test_a_png_is_not_sent_to_a_terminal(self) -> None:
        status, shown = self.on_terminal("render", "card.obj", "-o", "-")
        self.assertEqual(status, 2)
        self.assertIn("terminal", shown)

    def test_control_characters_in_names_stay_text(self) -> None:
        name = "a\x1b[2J\n\udcff"
        shown = r"a\x1b[2J\x0a\xff"
        self.refuses(1, shown, "render", f"{name}.obj", "-o", "a.png")
        self.refuses(2, shown, "render", "card.obj", "-o", name)
        self.refuses(2, shown, "render", "card.obj", "-o", "a.png", f"--backend={name}")
        self.write_box(f"{name}.obj")
        self.assertIn(shown, self.lamina("info", f"{name}.obj"))
