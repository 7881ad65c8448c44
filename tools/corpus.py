#!/usr/bin/env python3
"""Checks Lamina against a folder of real files: corpus.py LAMINA CORPUS PICTURE_DIR

CORPUS/facts.json lists what independent readers find in each file. Every entry must agree with
`lamina info`, and `lamina render` must draw it, with no options, as a picture that shows something.
"""

import json
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Facts = dict[str, Any]
SIDE = 256


def run(lamina: str, *arguments: str) -> str:
    result = subprocess.run([lamina, *arguments], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(result.stderr.strip())
    return result.stdout


def surface_faults(facts: Facts, objects: list[Facts]) -> Iterator[str]:
    atlases = {name for o in objects for name in o.get("atlases", [])}
    found = {
        "triangles": sum(o["triangles"] for o in objects),
        "textures": max(len(atlases), *(o["textures"] for o in objects)),
    }
    for key, value in found.items():
        if key in facts and facts[key] != value:
            yield f"{key}: {value}, not {facts[key]}"
    if "bounds" in facts:
        tolerance = 1e-4 * max(high - low for low, high in zip(*facts["bounds"]))
        for side, extreme in enumerate((min, max)):
            for axis, wanted in enumerate(facts["bounds"][side]):
                bound = extreme(o["bounds"][side][axis] for o in objects)
                if abs(bound - wanted) > tolerance:
                    yield f"bounds[{side}][{axis}]: {bound}, not {wanted}"


def volume_faults(lamina: str, opening: list[str], facts: Facts, volume: Facts) -> Iterator[str]:
    for key in ("size", "range"):
        if key in facts and any(abs(a - b) > 1e-3 for a, b in zip(facts[key], volume[key])):
            yield f"{key}: {volume[key]}, not {facts[key]}"
    tolerance = facts.get("tolerance", 1e-3 * (volume["range"][1] - volume["range"][0]))
    for probe in facts.get("probes", []):
        at = ",".join(map(str, probe["at"]))
        info = json.loads(run(lamina, "info", *opening, "--json", f"--at={at}"))
        value = info["objects"][0]["value"]
        if value is None or abs(value - probe["value"]) > tolerance:
            yield f"value at {at}: {value}, not {probe['value']}"


def picture_faults(path: Path) -> Iterator[str]:
    """Reads a PNG as Lamina writes it: RGB, each row the difference from the one above."""
    data, packed, at = path.read_bytes(), b"", 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8 : at + 8 + length] if kind == b"IDAT" else b""
        at += length + 12
    rows, stride = zlib.decompress(packed), 3 * SIDE + 1
    greens, row = [], bytes(SIDE)
    for start in range(0, len(rows), stride):
        row = bytes((a + b) & 255 for a, b in zip(row, rows[start + 2 : start + stride : 3]))
        greens.append(row)
    drawn = [(x, y) for y, r in enumerate(greens) for x, g in enumerate(r) if g != greens[0][0]]
    reach = max((max(axis) - min(axis) for axis in zip(*drawn)), default=0)
    if len(drawn) < 0.02 * SIDE * SIDE or reach < 0.45 * SIDE:
        yield f"the picture has {len(drawn)} pixels of data, across {reach} of {SIDE}"


def faults(lamina: str, corpus: Path, facts: Facts, pictures: Path) -> Iterator[str]:
    opening = [str(corpus / facts["path"]), *facts["args"]]
    picture = pictures / (facts["path"].split("/", 1)[-1].replace("/", "-") + ".png")
    try:
        objects = json.loads(run(lamina, "info", *opening, "--json"))["objects"]
        if any(o["kind"] != facts["kind"] for o in objects):
            yield f"it is not read as a {facts['kind']}"
        elif facts["kind"] == "surface":
            yield from surface_faults(facts, objects)
        else:
            yield from volume_faults(lamina, opening, facts, objects[0])
        run(lamina, "render", *opening, "--resolution", f"{SIDE},{SIDE}", "-o", str(picture))
        yield from picture_faults(picture)
    except RuntimeError as error:
        yield str(error)


def main() -> int:
    lamina, corpus, pictures = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    pictures.mkdir(parents=True, exist_ok=True)
    entries = json.loads((corpus / "facts.json").read_text())
    failed = 0
    for facts in entries:
        found = list(faults(lamina, corpus, facts, pictures))
        failed += bool(found)
        for fault in found:
            print(f"{facts['path']}: {fault}")
    print(f"The pictures are in {pictures}.")
    print(f"corpus: {len(entries) - failed} passed, {failed} failed")
    return 1 if failed or not entries else 0


if __name__ == "__main__":
    sys.exit(main())
