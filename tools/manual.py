#!/usr/bin/env python3
"""Runs the manual's example commands, and with --pictures keeps the pictures that they make.

Each page starts in a new folder that holds what `lamina demo` writes, and examples/. The lines of
its ```sh blocks that start with `lamina ` run there in order. A command that needs the reader's own
files belongs in a ```text block.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def commands_in(page: Path) -> list[str]:
    """`lamina view` is left out, because it waits for a person."""
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = [line.strip() for block in blocks for line in block.replace("\\\n", "").splitlines()]
    return [line for line in lines if re.match(r"lamina (?!view\b)", line)]


def run(command: str, folder: Path, program: Path) -> str:
    """What went wrong, or nothing. The manual's examples give no warnings either."""
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-ec", command],
        cwd=folder,
        env=os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if result.returncode == 0 and b"lamina: warning" not in result.stderr:
        return ""
    return f"{command}\n  exit status {result.returncode}: {result.stderr.decode(errors='replace')}"


def follow(page: Path, start: Path, folder: Path, program: Path) -> str:
    shutil.copytree(start, folder)
    for command in commands_in(page):
        if command.split("#")[0].strip() != "lamina demo" and (
            fault := run(command, folder, program)
        ):
            return f"{page.name}: {fault}"
    return ""


def keep_pictures(root: Path, pages: list[Path], start: Path, folders: list[Path]) -> None:
    images = root / "docs" / "images"
    wanted = {path.name for path in images.glob("*")}
    for page in pages:
        wanted.update(re.findall(r"images/([\w.-]+\w)", page.read_text()))
    # What a page draws itself comes last, and wins over the demo's picture of the same name.
    made = {path.name: path for path in start.rglob("*")}
    for folder in folders:
        for path in sorted(folder.rglob("*"), reverse=True):
            if not (start / path.relative_to(folder)).exists():
                made[path.name] = path
    images.mkdir(parents=True, exist_ok=True)
    for name in sorted(wanted):
        if name in made:
            shutil.copyfile(made[name], images / name)
        print(f"docs/images/{name}: {'remade' if name in made else 'no command makes it'}")


def main() -> int:
    project = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=project / "build" / "lamina")
    parser.add_argument("--pictures", action="store_true", help="copy them to docs/images")
    parser.add_argument("--root", type=Path, default=project, help="where README.md and docs are")
    arguments = parser.parse_args()
    root, program = arguments.root, arguments.program.resolve(strict=True)
    pages = [*root.glob("README.md"), *sorted(root.glob("docs/*.md"))]

    with tempfile.TemporaryDirectory(prefix="lamina-manual-") as scratch:
        start = Path(scratch, "start")
        start.mkdir()
        if (root / "examples").is_dir():
            shutil.copytree(root / "examples", start / "examples")
        folders = [Path(scratch, str(number)) for number in range(len(pages))]
        needs_demo = any(re.search("lamina[- ]demo", page.read_text()) for page in pages)
        faults = [run("lamina demo", start, program)] if needs_demo else []
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            faults += pool.map(
                lambda page, folder: follow(page, start, folder, program), pages, folders
            )
        if any(faults):
            print("\n".join(filter(None, faults)), file=sys.stderr)
            return 1
        if arguments.pictures:
            keep_pictures(root, pages, start, folders)
    print(f"{sum(len(commands_in(page)) for page in pages)} commands on {len(pages)} pages work")
    return 0


if __name__ == "__main__":
    sys.exit(main())
