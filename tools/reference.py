#!/usr/bin/env python3
"""Writes the scene file's schema and key reference into docs/: reference.py LAMINA [--check]

Both follow from the settings that the program declares. --check only says whether they are current.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DOCS = Path(__file__).resolve().parent.parent / "docs"
Schema = dict[str, Any]


def objects_in(schema: Schema) -> Iterator[Schema]:
    if "properties" in schema:
        yield schema
    for inner in [*schema.get("anyOf", []), *([schema["items"]] if "items" in schema else [])]:
        yield from objects_in(inner)


def sections(schema: Schema, path: str, seen: list[list[str]]) -> Iterator[str]:
    """A table for this object, then for those inside it that no earlier table has covered."""
    yield f"## `{path}`\n" if path else "## The file\n"
    yield "| Key | Option | Values | Meaning |\n|---|---|---|---|"
    for key, setting in schema["properties"].items():
        values = setting["x-values"]
        if any(objects_in(setting)):
            values = values.split("an object with")[0] + "an object (below)"
        option = f"`{setting['x-option']}`" if "x-option" in setting else ""
        required = " Required." if key in schema.get("required", []) else ""
        yield f"| `{key}` | {option} | {values} | {setting['description']}.{required} |"
    yield ""
    for key, setting in schema["properties"].items():
        for inner in objects_in(setting):
            if list(inner["properties"]) not in seen:
                seen.append(list(inner["properties"]))
                yield from sections(
                    inner, f"{path}.{key}".lstrip(".") + "[]" * ("items" in setting), seen
                )


def main() -> int:
    schema = subprocess.run(
        [sys.argv[1], "info", "--schema"], capture_output=True, text=True, check=True
    ).stdout
    introduction = "# Settings\n\nEvery key of a [scene file](scene-file.md), with its option. `make reference` writes this page.\n"
    page = "\n".join([introduction, *sections(json.loads(schema), "", [])])
    stale = False
    for path, text in [(DOCS / "scene.schema.json", schema), (DOCS / "settings.md", page)]:
        if "--check" not in sys.argv:
            path.write_text(text)
        elif path.read_text() != text:
            print(f"{path.name} is out of date: run make reference")
            stale = True
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
