#!/usr/bin/env python3
"""Runs clang-tidy on the project's sources and tests: lint.py BUILD_DIR [PATH_PREFIX...]

Most of clang-tidy's time goes into system headers, so the files of one folder are checked as one
unit. Their file-local names must therefore differ.
"""

import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def clang_flags(command: str) -> tuple[str, ...]:
    """The flags of a compile command that decide what the code means."""
    words = shlex.split(command)
    flags = ["-DHWY_COMPILE_ONLY_STATIC", "-march=haswell", "-maes", "-fPIC", "-w"]
    for word, following in zip(words, words[1:]):
        if word.startswith(("-D", "-I", "-std=")):
            flags.append(word)
        elif word == "-isystem":
            flags += [word, following]
    return tuple(flags)


def sources_of(compiled: Path) -> list[Path]:
    """The file itself, or those that a unit of CMake's unity build includes."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name) for name in compiled.read_text().split('"')[1::2]]


def check(unit: Path, flags: tuple[str, ...]) -> bool:
    # The analyser only enters included files if the unit's name contains "UnifiedSource".
    command = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit)]
    result = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    prefixes = tuple(str(ROOT / prefix) for prefix in sys.argv[2:] or [""])
    folders: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for source in sources_of(Path(entry["file"])):
            if str(source).startswith(prefixes) and build not in source.parents:
                folders[source.parent, clang_flags(entry["command"])].append(source)

    (build / "lint").mkdir(exist_ok=True)
    units = []
    for number, ((_, flags), sources) in enumerate(folders.items()):
        unit = build / "lint" / f"UnifiedSource{number}.cpp"
        unit.write_text("".join(f'#include "{source}" // NOLINT\n' for source in sorted(sources)))
        units.append((sum(source.stat().st_size for source in sources), unit, flags))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: check(*unit[1:]), sorted(units, reverse=True)))
    print(f"clang-tidy: {sum(results)} of {len(results)} folders are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
