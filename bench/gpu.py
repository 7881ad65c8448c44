#!/usr/bin/env python3
"""Times the OpenGL back end on a machine with a GPU: gpu.py LAMINA DATA_DIR [PART...]

The part `backends` sets it against the CPU back end, and says from how many frames on it wins. The
part `vtk` sets it against VTK on the same driver. The run fails if a picture is under its floor.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

from run import AGREEMENT_FLOOR, HERE, SCAN_FLOOR, VOLUME_FLOOR, Benchmark, Figures, output_of, peer

FRAMES = 100


def quickest(benchmark: Benchmark, work: list[Any], picture: str, frames: int) -> Figures:
    """The best of three runs. The first also fills the driver's cache of shaders."""
    output = ["--json", f"--frames={frames}", "-o", benchmark.data / f"{picture}.png"]
    runs = [json.loads(output_of(benchmark.lamina, "bench", *work, *output)) for _ in range(3)]
    return {key: min(run[key] for run in runs) for key in ("first_image_s", "frame_ms")}


def backends(benchmark: Benchmark) -> None:
    scan, bone = [benchmark.scan], [benchmark.ct, "--tf", HERE / "bone.vp"]
    glass = [benchmark.ct, "--tf", HERE / "glass.vp"]
    large = "--resolution=3840,2160"
    works: dict[str, list[Any]] = {
        "scan": scan,
        "scan, 4K": [*scan, large],
        "scan, translucent": [*scan, "--opacity=0.5"],
        "bone": bone,
        "bone, 4K": [*bone, large],
        "glass": glass,
        **{mode: [*glass, f"--mode={mode}"] for mode in ("mip", "minip", "average")},
        "iso": [*bone, "--mode=iso"],
        "translucent scan and bone": [*scan, *bone, "--opacity=0.5"],
    }
    print("\n| Work | First picture, CPU | OpenGL | Frame, CPU | OpenGL | Wins from | PSNR |")
    print("|---|--:|--:|--:|--:|--:|---|")
    for name, work in works.items():
        cpu = quickest(benchmark, [*work, "--backend=cpu"], "on-cpu", 8)
        gl = quickest(benchmark, [*work, "--backend=gl"], "on-gl", 24)
        behind_ms = 1000 * (gl["first_image_s"] - cpu["first_image_s"])
        gain_ms = cpu["frame_ms"] - gl["frame_ms"]
        wins = f"{1 + max(0, math.ceil(behind_ms / gain_ms))} frames" if gain_ms > 0 else "never"
        print(
            f"| {name} | {cpu['first_image_s']:.2f} s | {gl['first_image_s']:.2f} s "
            f"| {cpu['frame_ms']:.1f} ms | {gl['frame_ms']:.1f} ms | {wins} "
            f"| {benchmark.likeness('on-gl', 'on-cpu', AGREEMENT_FLOOR)} |",
            flush=True,
        )


def against_vtk(benchmark: Benchmark) -> None:
    print("\n| Work | Lamina | Peer | Ratio | PSNR against VTK |\n|---|---|---|---|---|")
    works: dict[str, list[Any]] = {
        "scan": [benchmark.scan],
        "bone": [benchmark.ct, "--tf", HERE / "bone.vp"],
        "glass": [benchmark.ct, "--tf", HERE / "glass.vp"],
    }
    for name, work in works.items():
        options = [*work, *benchmark.reference(name, work), "--backend=gl"]
        theirs = peer("vtk-gl", work, FRAMES)["frame_ms"]
        ours = benchmark.bench(options, f"{name}-gl", FRAMES)["frame_ms"]
        floor = SCAN_FLOOR if name == "scan" else VOLUME_FLOOR
        print(
            f"| {name}, frame | {ours:.2f} ms | VTK {theirs:.2f} ms | {theirs / ours:.1f}x "
            f"| {benchmark.likeness(f'{name}-gl', f'{name}-vtk', floor)} |",
            flush=True,
        )


def main() -> int:
    benchmark = Benchmark(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
    parts = {"backends": backends, "vtk": against_vtk}
    for part in sys.argv[3:] or parts:
        parts[part](benchmark)
    return 1 if benchmark.wrong_pictures else 0


if __name__ == "__main__":
    sys.exit(main())
