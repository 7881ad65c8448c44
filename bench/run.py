#!/usr/bin/env python3
"""Runs Lamina beside its peers and prints the ratios: run.py LAMINA DATA_DIR [--corpus DIR] [PART...]

The parts are peers, others (the same with another seed and view), small (which needs the corpus),
layers and modes; all of them by default. A time counts only with the right picture, so each row also
gives its PSNR, and the run fails if one is under its floor.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
PLAIN = ["--resolution=1024,1024", "--anti-aliasing=none", "--background-color=0,0,0"]
SCAN_FLOOR, VOLUME_FLOOR, AGREEMENT_FLOOR = 30, 40, 40
SMALL_FILES = [
    "surface/obj_spider_5tex/spider.obj",
    "surface/obj_face_4tex/face.obj",
    "surface/ply_laurana_scan/Laurana50k.ply",
    "surface/whale_multitexture/whale.obj",
    "volume/dicom_siemens_sagittal",
    "volume/nhdr_headsq_ct_slices/quarter.nhdr",
    "volume/nifti_ch2_head_mri/ch2.nii.gz",
    "volume/mha_lung_ct/3DCT_lung.mha",
]
Figures = dict[str, Any]


def output_of(*command: object, preload: Path | None = None) -> str:
    environment = os.environ | ({"LD_PRELOAD": str(preload)} if preload else {})
    return subprocess.run(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True, env=environment
    ).stdout


def peer(name: str, work: list[Any], frames: int, *more: object) -> Figures:
    command = [sys.executable, HERE / "peers.py", name, *work, f"--frames={frames}", *more]
    figures: Figures = json.loads(output_of(*command))
    return figures


def psnr(first: Path, second: Path) -> float:
    a, b = (np.asarray(Image.open(path).convert("RGB"), float) for path in (first, second))
    return float(10 * np.log10(255**2 / max(np.mean((a - b) ** 2), 1e-6)))


class Benchmark:
    def __init__(self, lamina: Path, data: Path, view: tuple[str, ...] = ()) -> None:
        self.lamina, self.data, self.view = lamina, data, view
        self.scan, self.ct = data / "scan" / "scan.obj", data / "ct.nrrd"
        self.wrong_pictures = 0

    def bench(
        self, work: list[Any], picture: str, frames: int = 8, preload: Path | None = None
    ) -> Figures:
        output = ["--json", f"--frames={frames}", "-o", self.data / f"{picture}.png"]
        figures: Figures = json.loads(
            output_of(self.lamina, "bench", *work, *PLAIN, *output, preload=preload)
        )
        return figures

    def process_ms(self, command: str, *arguments: object) -> float:
        """The median of five whole runs of the program."""
        times = []
        for _ in range(5):
            start = time.perf_counter()
            output_of(self.lamina, command, *arguments, "-o", self.data / "whole.png")
            times.append(1000 * (time.perf_counter() - start))
        return float(np.median(times))

    def likeness(self, picture: str, reference: str, floor: float) -> str:
        decibels = psnr(self.data / f"{picture}.png", self.data / f"{reference}.png")
        self.wrong_pictures += decibels < floor
        return f"{decibels:.1f} dB" + (f", under {floor}" if decibels < floor else "")

    def reference(self, name: str, work: list[Any]) -> list[str]:
        """Has VTK draw the picture to match, once, and returns its camera as Lamina's options."""
        known = self.data / f"{name}-vtk.json"
        if not known.exists():
            known.write_text(
                json.dumps(
                    peer(
                        "vtk-gl",
                        work,
                        0,
                        "--samples=8",
                        *self.view,
                        "-o",
                        known.with_suffix(".png"),
                    )
                )
            )
        camera = json.loads(known.read_text())["camera"]
        return [
            f"--camera-{key.replace('_', '-')}={','.join(map(str, np.ravel(v)))}"
            for key, v in camera.items()
        ]

    @staticmethod
    def row(
        work: str, ours: float, rival: str, theirs: float, picture: str = "", unit: str = "ms"
    ) -> None:
        print(
            f"| {work} | {ours:.0f} {unit} | {rival} {theirs:.0f} {unit} | {theirs / ours:.1f}x | {picture} |",
            flush=True,
        )

    def frames(
        self, name: str, work: list[Any], cpu_rivals: list[str], with_gl: bool = True
    ) -> None:
        options = work + self.reference(name, work)
        floor = SCAN_FLOOR if name == "scan" else VOLUME_FLOOR
        rivals = {
            rival: peer(rival, work, 8 if rival == "ospray" else 4, *self.view)
            for rival in cpu_rivals
        }
        best = min(rivals, key=lambda rival: rivals[rival]["frame_ms"])
        ours = self.bench([*options, "--backend=cpu"], f"{name}-cpu")
        picture = self.likeness(f"{name}-cpu", f"{name}-vtk", floor)
        self.row(f"{name}, frame, CPU", ours["frame_ms"], best, rivals[best]["frame_ms"], picture)
        narrow = self.bench(
            [*options, "--backend=cpu"],
            f"{name}-avx2",
            preload=self.lamina.with_name("lamina-without-avx512.so"),
        )
        picture = self.likeness(f"{name}-avx2", f"{name}-vtk", floor)
        self.row(
            f"{name}, frame, AVX2", narrow["frame_ms"], best, rivals[best]["frame_ms"], picture
        )
        if with_gl:
            count = 8 if name == "scan" else 2
            rivals["vtk-gl"] = peer("vtk-gl", work, count, *self.view)
            on_gl = self.bench([*options, "--backend=gl"], f"{name}-gl", count)
            picture = self.likeness(f"{name}-gl", f"{name}-vtk", floor)
            picture += (
                "; " + self.likeness(f"{name}-gl", f"{name}-cpu", AGREEMENT_FLOOR) + " to CPU"
            )
            self.row(
                f"{name}, frame, OpenGL",
                on_gl["frame_ms"],
                "vtk-gl",
                rivals["vtk-gl"]["frame_ms"],
                picture,
            )
        if first := {"scan": "vtk-gl", "bone": "ospray"}.get(name):
            whole = self.process_ms("render", *options, *PLAIN)
            self.row(
                f"{name}, file to picture", whole, first, 1000 * rivals[first]["first_image_s"]
            )
            self.row(
                f"{name}, peak memory", ours["peak_mb"], first, rivals[first]["peak_mb"], unit="MB"
            )

    def peers(self, corpus: Path | None) -> None:
        print("\n| Work | Lamina | Peer | Ratio | PSNR against VTK |\n|---|---|---|---|---|")
        self.frames("scan", [self.scan], ["ospray"])
        self.frames("bone", [self.ct, "--tf", HERE / "bone.vp"], ["ospray"])
        self.frames("glass", [self.ct, "--tf", HERE / "glass.vp"], ["ospray"])
        self.frames("mip", [self.ct, "--tf", HERE / "glass.vp", "--mode=mip"], ["vtk-cpu"], False)
        if corpus is not None:
            mri = corpus / "volume/nifti_ch2_head_mri/ch2.nii.gz"
            chest = corpus / "volume/mha_lung_ct/3DCT_lung.mha"
            self.frames("real-mri", [mri, "--tf", HERE / "brain.vp"], ["ospray", "vtk-cpu"], False)
            self.frames("real-ct", [chest, "--tf", HERE / "bone.vp"], ["ospray", "vtk-cpu"], False)

    def small(self, corpus: Path | None) -> None:
        print("\n| Small file, whole process | Default | Without anti-aliasing |\n|---|--:|--:|")
        for file in [corpus / name for name in SMALL_FILES] if corpus else []:
            default = self.process_ms("render", file)
            plain = self.process_ms("render", file, "--anti-aliasing=none")
            print(f"| {file.name} | {default:.0f} ms | {plain:.0f} ms |", flush=True)

    def layer_scenes(self) -> list[Path]:
        """The scan under a shadow, a glow and marks: as one stack, and as four blended objects."""
        rng = np.random.default_rng(1)
        layers, passes = [{"mode": "replace"}], [{"file": "scan/scan.obj"}]
        for mode, low, high, channels, blend in [
            ("modulate", 128, 256, 3, ["dst_color", "zero"]),
            ("add", 0, 64, 3, ["one", "one"]),
            ("decal", 0, 200, 4, ["src_alpha", "one_minus_src_alpha"]),
        ]:
            noise = Image.fromarray(rng.integers(low, high, (64, 64, channels), dtype=np.uint8))
            noise.resize((2048, 2048)).save(self.data / f"{mode}.png", compress_level=1)
            layers.append({"image": f"{mode}.png", "mode": mode})
            alone: Figures = {
                "layers": [{"image": f"{mode}.png", "mode": "replace"}],
                "blend": blend,
            }
            passes.append(passes[0] | alone)
        scenes = {"one-pass": [{"file": "scan/scan.obj", "layers": layers}], "four-passes": passes}
        for name, objects in scenes.items():
            (self.data / f"{name}.lamina.json").write_text(
                json.dumps({"lamina": 1, "objects": objects})
            )
        return [self.data / f"{name}.lamina.json" for name in scenes]

    def layers(self) -> None:
        print("\n| Work | One pass | Passes | Ratio | PSNR between them |\n|---|---|---|---|---|")
        one, four = self.layer_scenes()
        for backend, count in [("cpu", 16), ("gl", 4)]:
            options = [f"--backend={backend}", *self.reference("scan", [self.scan])]
            stacked = self.bench([one, *options], "one-pass", count)["frame_ms"]
            blended = self.bench([four, *options], "four-passes", count)["frame_ms"]
            self.row(
                f"four layers, {backend}",
                stacked,
                "four:",
                blended,
                self.likeness("one-pass", "four-passes", AGREEMENT_FLOOR),
            )

    def modes(self) -> None:
        print("\n| CT with bone.vp | CPU | OpenGL | PSNR between them |\n|---|---|---|---|")
        work = [self.ct, "--tf", HERE / "bone.vp"]
        work += self.reference("bone", work)
        for mode in ["mip", "minip", "average", "iso", "composite"]:
            cpu = self.bench([*work, f"--mode={mode}", "--backend=cpu"], "mode-cpu", 4)["frame_ms"]
            gl = self.bench([*work, f"--mode={mode}", "--backend=gl"], "mode-gl", 1)["frame_ms"]
            print(
                f"| `--mode {mode}` | {cpu:.0f} ms | {gl:.0f} ms | {self.likeness('mode-cpu', 'mode-gl', AGREEMENT_FLOOR)} |",
                flush=True,
            )
        for technique in ["slices3d", "slices2d"]:
            gl = self.bench([*work, f"--technique={technique}"], "mode-gl", 1)["frame_ms"]
            print(
                f"| `--technique {technique}` | | {gl:.0f} ms | {self.likeness('mode-cpu', 'mode-gl', AGREEMENT_FLOOR)} |",
                flush=True,
            )
        print(f"| `lamina slice`, whole process | {self.process_ms('slice', self.ct):.0f} ms | | |")
        change = output_of(
            self.lamina.with_name("lamina-function-change"), self.ct, HERE / "bone.vp"
        ).split()
        print(f"| another transfer function | {change[0]} ms | {change[1]} ms | |")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lamina", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["peers", "others", "small", "layers", "modes"])
    parser.add_argument("--corpus", type=Path, help="adds a real MRI and a real CT")
    arguments = parser.parse_intermixed_args()
    benchmark = Benchmark(arguments.lamina.resolve(), arguments.data.resolve())
    other = Benchmark(benchmark.lamina, benchmark.data / "other", ("--close",))
    parts = {
        "peers": lambda: benchmark.peers(arguments.corpus),
        "others": lambda: other.peers(arguments.corpus),
        "small": lambda: benchmark.small(arguments.corpus),
        "layers": benchmark.layers,
        "modes": benchmark.modes,
    }
    for part in arguments.parts:
        parts[part]()
    return 1 if benchmark.wrong_pictures + other.wrong_pictures else 0


if __name__ == "__main__":
    sys.exit(main())
