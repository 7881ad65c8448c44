#!/usr/bin/env python3
"""Draws the meshes and images in examples/assets. Needs NumPy and Pillow."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

Array = np.ndarray[Any, Any]
FOLDER = Path(__file__).resolve().parent.parent / "examples" / "assets"
SIDE = 384
U, V = np.meshgrid(np.linspace(0, 1, SIDE), np.linspace(1, 0, SIDE))
RANDOM = np.random.default_rng(3)


def noise(cells: int) -> Array:
    """Smooth, from about -1 to 1."""
    coarse = Image.fromarray(RANDOM.uniform(-1, 1, (cells, cells)).astype(np.float32))
    return np.asarray(coarse.resize((SIDE, SIDE), Image.Resampling.BICUBIC))


def inside(distance: Array, softness: float = 0.004) -> Array:
    return np.asarray(np.clip(0.5 - distance / softness, 0, 1))


def mix(under: Any, over: Any, share: Array) -> Array:
    return np.asarray(under + (np.asarray(over) - under) * share[..., None])


def save(name: str, values: Array) -> None:
    Image.fromarray((255 * np.clip(values, 0, 1) + 0.5).astype(np.uint8)).save(
        FOLDER / name, quality=88, optimize=True
    )


def vase_radius(height: Array) -> Array:
    return np.asarray(
        0.13 + 0.25 * np.exp(-(((height - 0.52) / 0.26) ** 2)) + 0.08 * np.abs(2 * height - 1) ** 9
    )


def write_vase() -> None:
    """The left and the right half have an atlas each."""
    rows, columns = 36, 20
    grid = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    across, height = (a.ravel() for a in grid)
    lines = [
        "mtllib vase.mtl",
        *(f"vt {0.02 + 0.96 * u:.3f} {0.02 + 0.96 * v:.3f}" for u, v in zip(across, height)),
    ]
    for half in range(2):
        angle, radius = np.pi * (across + half - 1), vase_radius(height)
        lines += [
            f"v {r * np.sin(a):.3f} {h:.3f} {r * np.cos(a):.3f}"
            for r, a, h in zip(radius, angle, height)
        ]
        lines.append(f"usemtl half_{half}")
        for row, column in np.ndindex(rows, columns):
            corners = row * (columns + 1) + column + np.array([1, 2, columns + 3, columns + 2])
            lines.append("f " + " ".join(f"{i + half * len(height)}/{i}" for i in corners))

        turn, up = np.pi * ((U - 0.02) / 0.96 + half - 1), (V - 0.02) / 0.96
        wave = np.abs(up - 0.55 - 0.05 * np.sin(9 * turn)) - 0.018
        bands = np.min(
            [
                np.abs(up - at) - width
                for at, width in [(0.03, 0.09), (0.4, 0.012), (0.7, 0.012), (0.97, 0.12)]
            ],
            0,
        )
        clay = mix(np.array([0.8, 0.45, 0.25]), [0.16, 0.11, 0.09], inside(np.minimum(wave, bands)))
        save(f"vase_{half}.jpg", clay * (0.8 + 0.2 * np.cos(turn) + 0.03 * noise(40))[..., None])
        panes = np.minimum(np.abs(np.sin(3 * turn + 2 * up)), np.abs(np.sin(9 * up - turn)))
        save(
            f"shadow_{half}.jpg",
            0.35 + 0.65 * inside(0.3 - panes, 0.3) * inside(np.abs(turn + 0.3) - 1, 0.5),
        )
        marks = Image.new(
            "RGBA", (2 * SIDE, 2 * SIDE), [(40, 220, 255, 0), (255, 240, 60, 0)][half]
        )
        pen = ImageDraw.Draw(marks)
        if half == 0:
            pen.ellipse((560, 400, 690, 520), (40, 220, 255, 90), (40, 220, 255, 255), 7)
        else:
            pen.line(
                [(70, 190), (110, 260), (90, 310), (150, 380), (130, 450), (170, 520)],
                (255, 240, 60, 255),
                8,
            )
        marks.resize((SIDE, SIDE), Image.Resampling.BOX).save(
            FOLDER / f"marks_{half}.png", optimize=True
        )
    (FOLDER / "vase.obj").write_text("\n".join(lines) + "\n")
    (FOLDER / "vase.mtl").write_text(
        "".join(f"newmtl half_{n}\nmap_Kd vase_{n}.jpg\n" for n in range(2))
    )


def write_tablet() -> None:
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    vertices = "".join(f"v {x} {y} 0\nvt {x} {y}\n" for x, y in corners)
    (FOLDER / "tablet.obj").write_text(
        f"mtllib tablet.mtl\n{vertices}usemtl stone\nf 1/1 2/2 3/3 4/4\n"
    )
    (FOLDER / "tablet.mtl").write_text("newmtl stone\nmap_Kd tablet.jpg\n")
    radius, angle = np.hypot(U - 0.5, V - 0.5), np.arctan2(V - 0.5, U - 0.5)
    petals = np.abs(radius - 0.14 - 0.17 * np.abs(np.cos(4 * angle))) - 0.014
    rosette = inside(np.min([petals, np.abs(radius - 0.4) - 0.012, radius - 0.06], 0), 0.02)
    stone = np.array([0.78, 0.72, 0.6]) * (1 + 0.07 * noise(6) + 0.03 * noise(30))[..., None]
    save("tablet.jpg", stone * (1 - 0.06 * rosette)[..., None])
    save(
        "ultraviolet.jpg",
        mix(
            np.array([0.13, 0.08, 0.34]) * (1 + 0.2 * noise(12))[..., None], [0.5, 1, 0.7], rosette
        ),
    )
    save("mask.png", inside(np.hypot(U - 0.62, V - 0.58) - 0.3, 0.06))
    grain = Image.fromarray(RANDOM.integers(100, 156, (64, 64), dtype=np.uint8))
    grain.filter(ImageFilter.GaussianBlur(0.5)).save(FOLDER / "grain.png", optimize=True)
    down, across = np.gradient(-2.5 * rosette + 0.5 * noise(48))
    normal = np.stack([-across, down, np.ones_like(U)], -1)
    save("normals.jpg", 0.5 + 0.5 * normal / np.linalg.norm(normal, axis=-1, keepdims=True))
    ring = inside(np.minimum(np.abs(radius - 0.27) - 0.07, radius - 0.08))
    save(
        "target.png", np.dstack([mix(np.ones(3), [0.08, 0.08, 0.08], ring), inside(radius - 0.49)])
    )


if __name__ == "__main__":
    write_vase()
    write_tablet()
