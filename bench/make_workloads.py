#!/usr/bin/env python3
"""Writes the generated benchmark inputs into a folder: make_workloads.py DIR [SEED] [SCALE].

scan/scan.obj  a photogrammetry-like surface: 4 M triangles, eight 4096 x 4096 JPEG atlases
ct.nrrd        a head-like CT in Hounsfield units: 512 x 512 x 400, int16, with noise

SCALE multiplies the number of triangles and voxels; SEED changes their shape.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from scipy import ndimage

Array = np.ndarray[Any, Any]
ATLASES, ATLAS_SIZE, CHARTS_PER_SIDE = 8, 4096, 10


def smooth_noise(rng: np.random.Generator, shape: Sequence[int], cell: int) -> Array:
    coarse = rng.standard_normal([n // cell + 2 for n in shape]).astype(np.float32)
    zoomed: Array = ndimage.zoom(coarse, cell, order=1)
    return zoomed[tuple(slice(n) for n in shape)]


def write_atlas(rng: np.random.Generator, path: Path) -> None:
    def octave(size: int, weight: float) -> Array:
        noise = rng.integers(0, 256, (size, size, 3), dtype=np.uint8)
        big = Image.fromarray(noise).resize((ATLAS_SIZE, ATLAS_SIZE), Image.Resampling.BICUBIC)
        return weight * np.asarray(big, np.float32)

    pixels = octave(24, 0.62) + octave(200, 0.23) + octave(1500, 0.15)
    Image.fromarray(pixels.astype(np.uint8)).save(path, quality=90)


def write_scan(folder: Path, rng: np.random.Generator, scale: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    chart = round(50 * scale**0.5)
    rows, cols = 20 * chart, 40 * chart
    theta, phi = np.meshgrid(
        np.linspace(0.02, np.pi - 0.02, rows + 1),
        np.linspace(0, 2 * np.pi, cols + 1),
        indexing="ij",
    )
    points = np.stack(
        [np.sin(theta) * np.cos(phi), np.cos(theta), -np.sin(theta) * np.sin(phi)], -1
    )
    radius = np.ones_like(theta)
    for frequency, height in [(3, 0.07), (7, 0.035), (19, 0.01), (61, 0.002)]:
        for _ in range(4):
            radius += height * np.sin(
                points @ rng.normal(0, frequency / 1.7, 3) + rng.uniform(0, 6.3)
            )
    points *= 100 * radius[..., None]

    i, j = (a.ravel() for a in np.mgrid[:chart, :chart])
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]])
    ci, cj = i[:, None] + corners[:, 0], j[:, None] + corners[:, 1]
    u, v = (a.ravel() / chart * 0.96 + 0.02 for a in np.mgrid[: chart + 1, : chart + 1])
    charts = rng.permutation(800).reshape(ATLASES, -1)
    with open(folder / "scan.obj", "w") as obj, open(folder / "scan.mtl", "w") as mtl:
        obj.write("mtllib scan.mtl\n")
        np.savetxt(obj, points.reshape(-1, 3), "v %.6f %.6f %.6f")
        for slot in list(range(CHARTS_PER_SIDE**2)) * ATLASES:
            cell = np.divmod(slot, CHARTS_PER_SIDE)
            np.savetxt(obj, np.c_[u + cell[0], v + cell[1]] / CHARTS_PER_SIDE, "vt %.6f %.6f")
        for atlas in range(ATLASES):
            write_atlas(rng, folder / f"scan_{atlas}.jpg")
            mtl.write(f"newmtl material_{atlas}\nKd 1 1 1\nmap_Kd scan_{atlas}.jpg\n\n")
            obj.write(f"usemtl material_{atlas}\n")
            for slot, index in enumerate(charts[atlas]):
                row, col = np.divmod(index, 40)
                vertex = (row * chart + ci) * (cols + 1) + col * chart + cj + 1
                uv = (
                    (atlas * len(charts[atlas]) + slot) * (chart + 1) ** 2
                    + ci * (chart + 1)
                    + cj
                    + 1
                )
                np.savetxt(obj, np.stack([vertex, uv], -1).reshape(-1, 6), "f %d/%d %d/%d %d/%d")


def write_ct(path: Path, rng: np.random.Generator, scale: float) -> None:
    shape = [round(n * scale ** (1 / 3)) for n in (400, 512, 512)]
    z, y, x = (
        np.linspace(-1, 1, n, dtype=np.float32).reshape(s)
        for n, s in zip(shape, [(-1, 1, 1), (1, -1, 1), (1, 1, -1)])
    )
    r = np.sqrt((x / 0.7) ** 2 + (y / 0.85) ** 2 + (z / 0.92) ** 2) + 0.015 * smooth_noise(
        rng, shape, 48
    )
    holes, vessels = smooth_noise(rng, shape, 40), smooth_noise(rng, shape, 16)
    hu = np.full(shape, -1000, np.float32)
    hu[r < 1] = -80
    hu[r < 0.96] = 45
    hu[(r < 0.91) & (r > 0.84) & (holes < 0.5)] = 1100
    hu[(r < 0.8) & (np.abs(vessels) < 0.05) & (np.abs(holes) < 0.06)] = 380
    hu = ndimage.gaussian_filter(hu, 0.8) + 12 * rng.standard_normal(shape, dtype=np.float32)
    with open(path, "wb") as out:
        out.write(
            (
                "NRRD0004\ntype: short\ndimension: 3\nspace: left-posterior-superior\n"
                f"sizes: {shape[2]} {shape[1]} {shape[0]}\n"
                "space directions: (0.5,0,0) (0,0.5,0) (0,0,0.6)\nspace origin: (0,0,0)\n"
                "endian: little\nencoding: raw\n\n"
            ).encode()
        )
        hu.clip(-1024, 3071).astype("<i2").tofile(out)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    seed = int(sys.argv[2]) if len(sys.argv) > 2 else 1
    size = float(sys.argv[3]) if len(sys.argv) > 3 else 1.0
    write_scan(target / "scan", np.random.default_rng(seed), size)
    write_ct(target / "ct.nrrd", np.random.default_rng(seed), size)
