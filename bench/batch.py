#!/usr/bin/env python3
"""Times `lamina batch` on 200 small scans against a loop over VTK: batch.py LAMINA DATA_DIR

Each scan is an OBJ of 20,000 triangles with three 512 x 512 JPEG atlases. Both sides write PNGs of
the same size without anti-aliasing. VTK gets one process and one window for all the scans, and its
start-up is not timed. A time counts only if the two sides' pictures agree.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

SCANS = 200
ATLASES = 3
ROWS, COLUMNS = 58, 58
EYE = (1.5, 1.0, 4.4)


def write_scan(path: Path, random: np.random.Generator) -> None:
    """A lumpy ball, with one atlas for each third of its longitudes."""
    row, column = np.divmod(np.arange((ROWS + 1) * (COLUMNS + 1)), COLUMNS + 1)
    u, v = column / COLUMNS, row / ROWS
    first = (np.arange(ROWS)[:, None] * (COLUMNS + 1) + np.arange(COLUMNS)).ravel()
    corners = [0, 1, COLUMNS + 2, 0, COLUMNS + 2, COLUMNS + 1]
    faces = (first[:, None] + corners).reshape(-1, 3) + 1
    lumps = random.normal(0, 2, (3, 4))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".mtl").open("w") as mtl, path.open("w") as obj:
        obj.write(f"mtllib {path.stem}.mtl\n")
        for atlas in range(ATLASES):
            around, down = 2 * np.pi * (u + atlas) / ATLASES, np.pi * v
            ball = np.c_[np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)]
            points = ball * (0.9 + 0.05 * np.sin(ball @ lumps).sum(axis=1, keepdims=True))
            np.savetxt(obj, points, "v %.6f %.6f %.6f")
            np.savetxt(obj, 0.02 + 0.96 * np.c_[u, v], "vt %.6f %.6f")
        for atlas in range(ATLASES):
            photo = f"{path.stem}_{atlas}.jpg"
            blotches = Image.fromarray(random.integers(40, 230, (24, 24, 3), np.uint8))
            blotches.resize((512, 512), Image.Resampling.BICUBIC).save(
                path.parent / photo, quality=90
            )
            mtl.write(f"newmtl m{atlas}\nKa 0 0 0\nKd 1 1 1\nmap_Kd {photo}\n")
            obj.write(f"usemtl m{atlas}\n")
            np.savetxt(obj, np.repeat(faces + atlas * len(u), 2, axis=1), "f %d/%d %d/%d %d/%d")


def clocks(since: np.ndarray | float = 0) -> np.ndarray:
    """Seconds on the wall, and of all cores together. The second kind suffers less from load."""
    return np.asarray(np.subtract([time.perf_counter(), sum(os.times()[:4])], since))


def time_vtk(scans: list[Path], out: Path, side: int) -> np.ndarray:
    os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
    import vtk

    renderer, window = vtk.vtkRenderer(), vtk.vtkRenderWindow()
    window.SetOffScreenRendering(1)
    window.SetMultiSamples(0)
    window.SetSize(side, side)
    window.AddRenderer(renderer)
    window.Render()
    start = clocks()
    for scan in scans:
        renderer.RemoveAllViewProps()
        importer = vtk.vtkOBJImporter()
        importer.SetFileName(str(scan))
        importer.SetFileNameMTL(str(scan.with_suffix(".mtl")))
        importer.SetTexturePath(str(scan.parent))
        importer.SetRenderWindow(window)
        importer.Update()
        for actor in renderer.GetActors():
            actor.GetProperty().LightingOff()
            actor.GetTexture().InterpolateOn()
            actor.GetTexture().MipmapOn()
        renderer.GetActiveCamera().SetPosition(*EYE)
        renderer.GetActiveCamera().SetFocalPoint(0, 0, 0)
        renderer.ResetCameraClippingRange()
        window.Render()
        pixels = vtk.vtkWindowToImageFilter()
        pixels.SetInput(window)
        pixels.ReadFrontBufferOff()
        pixels.ShouldRerenderOff()
        writer = vtk.vtkPNGWriter()
        writer.SetInputConnection(pixels.GetOutputPort())
        writer.SetFileName(str(out / f"vtk-{scan.stem}.png"))
        writer.Write()
    return clocks(since=start)


def time_lamina(program: Path, folder: Path, pattern: Path, *options: str) -> np.ndarray:
    start = clocks()
    subprocess.run(
        [program, "batch", folder, "-o", pattern, *options], check=True, stdout=subprocess.DEVNULL
    )
    return clocks(since=start)


def psnr(first: Path, second: Path) -> float:
    a, b = (np.asarray(Image.open(path).convert("RGB"), np.float32) for path in (first, second))
    return float(10 * np.log10(255**2 / max(float(np.mean((a - b) ** 2)), 1e-9)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lamina", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--side", type=int, default=1024, help="of the pictures, in pixels")
    parser.add_argument("--scans", type=int, default=SCANS)
    arguments = parser.parse_args()
    program, side = arguments.lamina.resolve(), arguments.side
    folder = arguments.data / f"batch-{arguments.scans}"
    scans = [folder / f"scan{number:03}.obj" for number in range(arguments.scans)]
    if not (folder / ".whole").exists():
        for number, scan in enumerate(scans):
            write_scan(scan, np.random.default_rng(number))
        (folder / ".whole").touch()

    size = f"--resolution={side},{side}"
    camera = (f"--camera-position={','.join(map(str, EYE))}", "--camera-focal-point=0,0,0")
    as_vtk = (size, *camera, "--background-color=0,0,0", "--anti-aliasing=none")
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        ours = time_lamina(program, folder, out / "{name}.png", *as_vtk)
        theirs = time_vtk(scans, out, side)
        again = time_lamina(program, folder, out / "{name}.png", *as_vtk)
        smooth = time_lamina(program, folder, out / "smooth-{name}.png", size)
        worst = min(psnr(out / f"{s.stem}.png", out / f"vtk-{s.stem}.png") for s in scans)
    print(f"{len(scans)} scans at {side} x {side}; the pictures agree to {worst:.1f} dB or better")
    rows = {"loop over VTK": theirs, "lamina batch": ours, "  anti-aliased": smooth}
    for name, (wall, cpu) in rows.items():
        print(
            f"{name:16}{wall:7.2f} s {theirs[0] / wall:5.1f}x{cpu:9.2f} CPU s {theirs[1] / cpu:5.1f}x"
        )
    print(f"{'  all done':16}{again[0]:7.2f} s")
    return 0 if worst >= 30 else 1


if __name__ == "__main__":
    sys.exit(main())
