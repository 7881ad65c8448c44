"""Runs the real program in a scratch folder, and writes small scans whose pictures are known."""

import math
import os
import pty
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

LAMINA = os.environ["LAMINA"]
ROOT = Path(__file__).resolve().parents[2]
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
SMALL = ("--resolution", "64,64")
Color = tuple[int, int, int]


def psnr(first: Image.Image, second: Image.Image) -> float:
    difference = ImageChops.difference(first.convert("RGB"), second.convert("RGB"))
    error = sum(rms**2 for rms in ImageStat.Stat(difference).rms) / 3
    return 10 * math.log10(255**2 / error) if error else math.inf


def dicom_slice(series: int, z: int, value: int) -> bytes:
    """An 8 x 8 CT image of one value, in explicit little-endian."""

    def element(group: int, number: int, kind: str, content: str | int | bytes) -> bytes:
        if isinstance(content, int):
            content = struct.pack("<H" if kind == "US" else "<I", content)
        elif isinstance(content, str):
            content = content.encode() + (b"\0" if kind == "UI" else b" ") * (len(content) % 2)
        layout = "<HH2sxxI" if kind == "OW" else "<HH2sH"
        return struct.pack(layout, group, number, kind.encode(), len(content)) + content

    syntax = element(0x02, 0x10, "UI", "1.2.840.10008.1.2.1")
    fields: list[tuple[int, int, str, str | int | bytes]] = [
        (0x08, 0x16, "UI", "1.2.840.10008.5.1.4.1.1.2"),
        (0x08, 0x60, "CS", "CT"),
        (0x20, 0x0E, "UI", f"1.2.3.{series}"),
        (0x20, 0x11, "IS", str(series)),
        (0x20, 0x32, "DS", f"0\\0\\{z}"),
        (0x20, 0x37, "DS", "1\\0\\0\\0\\1\\0"),
        (0x28, 0x02, "US", 1),
        (0x28, 0x04, "CS", "MONOCHROME2"),
        (0x28, 0x10, "US", 8),
        (0x28, 0x11, "US", 8),
        (0x28, 0x30, "DS", "1\\1"),
        (0x28, 0x100, "US", 16),
        (0x28, 0x101, "US", 16),
        (0x28, 0x102, "US", 15),
        (0x28, 0x103, "US", 0),
        (0x7FE0, 0x10, "OW", struct.pack("<H", value) * 64),
    ]
    start = bytes(128) + b"DICM" + element(0x02, 0, "UL", len(syntax)) + syntax
    return start + b"".join(element(*field) for field in fields)


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="lamina-test-")))
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM_", "OMPI_", "PMI_"))
        }

    def execute(self, *command: str | Path, status: int = 0) -> subprocess.CompletedProcess[bytes]:
        result = subprocess.run(
            command, cwd=self.folder, env=self.environment, capture_output=True, check=False
        )
        said = (result.stdout[-3000:] + result.stderr[-3000:]).decode(errors="replace")
        self.assertEqual(result.returncode, status, f"{command}\n{said}")
        return result

    def lamina(self, *arguments: str, status: int = 0) -> str:
        return self.execute(LAMINA, *arguments, status=status).stdout.decode()

    def refuses(self, status: int, cause: str, *arguments: str) -> None:
        """The run says one printable line that names the cause, and changes no file."""
        before = self.contents()
        result = self.execute(LAMINA, *arguments, status=status)
        self.assertRegex(result.stderr.decode(), r"\Alamina: [^\x00-\x1f\x7f]+\n\Z")
        self.assertIn(cause, result.stderr.decode())
        self.assertEqual(result.stdout, b"")
        self.assertEqual(self.contents(), before)

    def on_terminal(self, *arguments: str) -> tuple[int, str]:
        ours, theirs = pty.openpty()
        process = subprocess.Popen(
            [LAMINA, *arguments], cwd=self.folder, stdout=theirs, stderr=theirs
        )
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 4096):
                shown += piece
        except OSError:  # Linux's way to say that the other side has closed
            pass
        os.close(ours)
        return process.wait(), shown.decode()

    def contents(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def pictures(self, folder: str = "out") -> list[str]:
        top = self.folder / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*.png"))

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.fsencode(contents))
        return path

    def write_image(self, name: str, color: Color) -> None:
        Image.new("RGB", (8, 8), color).save(self.write(name, ""))

    def write_card(self, name: str, color: Color = RED, image: str = "") -> None:
        """NAME.obj, a square of one colour that faces the camera, with NAME.mtl and an image."""
        stem = Path(name).name
        self.write_image(str(Path(name).parent / (image or f"{stem}-photo.png")), color)
        self.write(f"{name}.mtl", f"newmtl photo\nmap_Kd {image or stem + '-photo.png'}\n")
        self.write(
            f"{name}.obj",
            f"mtllib {stem}.mtl\nusemtl photo\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
            "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
        )

    def write_box(self, name: str, x: float = 1, y: float = 1, z: float = 1) -> None:
        corners = [f"v {x * (i & 1)} {y * (i >> 1 & 1)} {z * (i >> 2)}\n" for i in range(8)]
        faces = ["1 2 4 3", "5 6 8 7", "1 2 6 5", "3 4 8 7", "1 3 7 5", "2 4 8 6"]
        self.write(name, "".join(corners + [f"f {face}\n" for face in faces]))

    def write_steps(self, name: str) -> None:
        """A NRRD volume of 4 x 4 x 6 voxels, in which slice z has the value 50 z."""
        header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 4 4 6\nencoding: raw\n\n"
        self.write(name, header.encode() + bytes(50 * z for z in range(6) for _ in range(16)))

    def image(self, name: str) -> Image.Image:
        with Image.open(self.folder / name) as image:
            return image.convert("RGBA")

    def middle(self, picture: str | Image.Image) -> Color:
        image = self.image(picture) if isinstance(picture, str) else picture.convert("RGBA")
        pixel = image.getpixel((image.width // 2, image.height // 2))
        assert isinstance(pixel, tuple)
        return pixel[0], pixel[1], pixel[2]
