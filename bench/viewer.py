#!/usr/bin/env python3
"""Times the viewer's first picture, and its frames during a drag: viewer.py LAMINA DATA_DIR

The real program runs on a virtual display, and xdotool drags in it. Pictures are counted when they
are painted in the window, from the viewer's `lamina.frames` log.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO

MOVES = 500
SECONDS_PER_MOVE = 0.008


def drag_command() -> list[str]:
    words = ["xdotool", "mousemove", "200", "400", "mousedown", "1"]
    for move in range(MOVES):
        words += ["mousemove", str(204 + move), "400", "sleep", str(SECONDS_PER_MOVE)]
    return [*words, "mouseup", "1"]


def frames_until_final(log: IO[str]) -> list[tuple[float, str, int]]:
    """The time, stage and width of each picture, up to one that no better one follows."""
    frames = []
    for line in log:
        if line.startswith("lamina.frames:"):
            _, stage, width, _ = line.split()
            frames.append((time.perf_counter(), stage, int(width)))
            if stage == "final":
                return frames
    raise SystemExit("the viewer ended before its picture was final")


def measure(name: str, command: list[str], environment: dict[str, str]) -> None:
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as viewer:
        assert viewer.stderr is not None
        try:
            opening = frames_until_final(viewer.stderr)
            with subprocess.Popen(drag_command(), env=environment) as mouse:
                frames = frames_until_final(viewer.stderr)
                # A fast renderer finishes a picture between two moves of the mouse.
                while frames[-1][0] - frames[0][0] < MOVES * SECONDS_PER_MOVE * 0.9:
                    frames += frames_until_final(viewer.stderr)
                mouse.wait()
        finally:
            viewer.terminate()
    drafts = [frame for frame in frames if frame[1] == "draft"] or frames
    rate = (len(drafts) - 1) / (drafts[-1][0] - drafts[0][0])
    share = statistics.median(width for _, _, width in drafts) / frames[-1][2]
    print(
        f"| {name} | {opening[0][0] - start:.2f} s | {opening[-1][0] - start:.2f} s "
        f"| {rate:.0f} | {share:.0%} | {frames[-1][0] - drafts[-1][0]:.2f} s |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lamina")
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    works = {
        "scan": [arguments.data / "scan/scan.obj"],
        "CT": [arguments.data / "ct.nrrd", "--tf", Path(__file__).with_name("bone.vp")],
    }
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24"]
    with (
        tempfile.TemporaryDirectory() as settings,
        subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as display,
    ):
        assert display.stdout is not None
        try:
            environment = os.environ | {
                "DISPLAY": ":" + display.stdout.readline().strip(),
                "QT_QPA_PLATFORM": "xcb",
                "QT_LOGGING_RULES": "lamina.frames.debug=true",
                "QT_FORCE_STDERR_LOGGING": "1",
                "XDG_CONFIG_HOME": settings,
            }
            print("| Viewer | First picture | Final | Frames a second | Width | Sharp again |")
            print("|---|---|---|---|---|---|")
            for name, words in works.items():
                measure(name, [arguments.lamina, "view", *map(str, words)], environment)
        finally:
            display.terminate()


if __name__ == "__main__":
    main()
