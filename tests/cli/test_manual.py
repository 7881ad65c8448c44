"""The manual's commands work, and the tool that checks them would notice if one did not."""

import sys

from program import LAMINA, ROOT, ProgramTest

TOOL = (sys.executable, str(ROOT / "tools" / "manual.py"), LAMINA)


class Manual(ProgramTest):
    def test_its_commands_work(self) -> None:
        self.assertRegex(self.execute(*TOOL).stdout.decode(), r"[1-9]\d* commands")

    def test_a_failing_command_is_named(self) -> None:
        self.write("README.md", "```sh\nlamina info gone.obj | cat\n```\n")
        result = self.execute(*TOOL, "--root", self.folder, status=1)
        self.assertIn(b"README.md: lamina info gone.obj", result.stderr)

    def test_only_the_pictures_that_it_shows_are_kept(self) -> None:
        self.write_box("examples/box.obj")
        self.write(
            "docs/page.md",
            "![](images/shown.png)\n```text\nlamina info yours.obj\n```\n```sh\nfalse\n"
            "lamina render examples/box.obj \\\n  --resolution 30,20 -o shown.png\n"
            "lamina render examples/box.obj --resolution 8,8 -o other.png\n```\n",
        )
        self.execute(*TOOL, "--root", self.folder, "--pictures")
        self.assertEqual(self.pictures("docs"), ["images/shown.png"])
        self.assertEqual(self.image("docs/images/shown.png").size, (30, 20))
