"""Times each reader beside VTK or SimpleITK: readers.py LAMINA DATA_DIR [FORMAT...].

Each format is written at two sizes, ten times apart. Both sides are timed alike: the read call
inside a running process, at its best of several runs, with the file in the page cache. Lamina's
comes from lamina-read-time, which lies beside LAMINA and also visits every vertex or voxel. The
peak memory is that of a `lamina info` run. Prints a Markdown table.
"""

import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

SCALES = (1, 10)
COLUMNS, ROWS = 500, 100  # Quads of the surface at scale 1, two triangles each.
SIDE, SLICES = 256, 40  # Voxels of the volume at scale 1.
MOST_RUNS, ENOUGH_SECONDS = 40, 1.0

T = TypeVar("T")
Writer = Callable[[Path, int], None]
Reader = Callable[[Path], Callable[[], object]]


def library(name: str) -> Any:
    """Imports late, since a child's peak memory starts from that of this process."""
    return importlib.import_module(name)


def surface(scale: int) -> tuple[Any, Any]:
    """The points and triangles of a bumpy sheet."""
    np = library("numpy")
    y, x = np.mgrid[: ROWS * scale + 1, : COLUMNS + 1]
    points = np.stack([x, y, 20 * np.sin(x / 30) * np.cos(y / 40)], -1).reshape(-1, 3)
    points = 0.1 * (points + np.random.default_rng(1).normal(0, 0.1, points.shape))
    corner = (y * (COLUMNS + 1) + x)[:-1, :-1].reshape(-1, 1)
    quad = [0, 1, COLUMNS + 2, 0, COLUMNS + 2, COLUMNS + 1]
    return points.astype(np.float32), (corner + quad).reshape(-1, 3)


def volume(scale: int) -> Any:
    """A noisy cylinder in air, as 16-bit values."""
    np = library("numpy")
    y, x = np.mgrid[:SIDE, :SIDE] - SIDE / 2
    body = np.where(np.hypot(x, y) < 0.4 * SIDE, 1000, 50)
    noise = np.random.default_rng(1).normal(0, 8, (SLICES * scale, SIDE, SIDE))
    return (body + noise).clip(0).astype(np.uint16)


def rows(pattern: str, values: Any) -> str:
    return (pattern * len(values)) % tuple(values.ravel().tolist())


def write_obj(path: Path, scale: int) -> None:
    points, triangles = surface(scale)
    text = rows("v %.6f %.6f %.6f\n", points) + rows("f %d %d %d\n", triangles + 1)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("scan.obj", text)
    else:
        path.write_text(text)


def write_vrml(path: Path, scale: int) -> None:
    points, triangles = surface(scale)
    coordinates, indices = rows("%.6f %.6f %.6f,\n", points), rows("%d %d %d -1,\n", triangles)
    path.write_text(
        "#VRML V2.0 utf8\nShape { geometry IndexedFaceSet { coord Coordinate { point [\n"
        f"{coordinates}] }} coordIndex [\n{indices}] }} }}\n"
    )


def write_trimesh(kind: str, path: Path, scale: int, **options: str) -> None:
    mesh = library("trimesh").Trimesh(*surface(scale), process=False)
    mesh.export(path, file_type=kind, **options)


def write_draco(path: Path, scale: int) -> None:
    plain = path.with_suffix(".plain.glb")
    write_trimesh("glb", plain, scale)
    command = ["draco_transcoder", "-qp", "16", "-i", str(plain), "-o", str(path)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    plain.unlink()


def write_text_stl(path: Path, scale: int) -> None:
    points, triangles = surface(scale)
    facet = "facet normal 0 0 1\n outer loop\n" + "  vertex %e %e %e\n" * 3 + " endloop\nendfacet\n"
    path.write_text(f"solid scan\n{rows(facet, points[triangles])}endsolid scan\n")


def write_image(path: Path, scale: int, compress: bool = False) -> None:
    sitk = library("SimpleITK")
    sitk.WriteImage(sitk.GetImageFromArray(volume(scale)), path, compress)


def write_text_nrrd(path: Path, scale: int) -> None:
    with path.open("w") as file:
        file.write("NRRD0004\ntype: ushort\nencoding: text\ndimension: 3\n")
        file.write(f"sizes: {SIDE} {SIDE} {SLICES * scale}\n\n")
        file.writelines(rows("%d " * SIDE + "\n", plane) for plane in volume(scale))


def write_raw(path: Path, scale: int) -> None:
    path.mkdir()
    volume(scale).tofile(path / f"scan_{SIDE}x{SIDE}x{SLICES * scale}_uint16.raw")


def write_slices(extension: str, compressor: str, path: Path, scale: int) -> None:
    sitk = library("SimpleITK")
    path.mkdir()
    writer = sitk.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    writer.SetUseCompression(bool(compressor))
    writer.SetCompressor(compressor)
    for index, plane in enumerate(volume(scale)):
        image = sitk.GetImageFromArray(plane)
        tags = {"0008|0060": "CT", "0020|000e": "1.2.3", "0020|0032": f"0\\0\\{index}"}
        for tag, value in tags.items():
            image.SetMetaData(tag, value)
        writer.SetFileName(path / f"{index:04}.{extension}")
        writer.Execute(image)


def vtk_reader(name: str, path: Path) -> Callable[[], object]:
    reader = getattr(library("vtk"), name)()
    reader.SetFileName(str(path))
    if name == "vtkSTLReader":
        reader.MergingOff()  # Lamina does not merge vertices either.
    return lambda: reader.Update()


def vtk_zip_reader(path: Path) -> Callable[[], object]:
    unpacked = path.with_suffix("")
    read = vtk_reader("vtkOBJReader", unpacked / "scan.obj")
    return lambda: (zipfile.ZipFile(path).extract("scan.obj", unpacked), read())


def vtk_raw_reader(path: Path) -> Callable[[], object]:
    (file,) = path.iterdir()
    reader = library("vtk").vtkImageReader2()
    reader.SetFileName(str(file))
    reader.SetFileDimensionality(3)
    reader.SetDataScalarTypeToUnsignedShort()
    reader.SetDataExtent(0, SIDE - 1, 0, SIDE - 1, 0, file.stat().st_size // (2 * SIDE**2) - 1)
    return lambda: reader.Update()


def itk_reader(path: Path) -> Callable[[], object]:
    sitk = library("SimpleITK")
    if not path.is_dir():
        return lambda: sitk.ReadImage(path)
    if next(path.iterdir()).suffix == ".dcm":
        return lambda: sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(path))
    return lambda: sitk.ReadImage(sorted(path.iterdir()))


@dataclass(frozen=True)
class Format:
    name: str
    file: str
    write: Writer
    peer: Reader | None = itk_reader


def vtk(name: str) -> Reader:
    return partial(vtk_reader, name)


FORMATS = [
    Format("OBJ", "a.obj", write_obj, vtk("vtkOBJReader")),
    Format(
        "PLY, text", "t.ply", partial(write_trimesh, "ply", encoding="ascii"), vtk("vtkPLYReader")
    ),
    Format("STL, text", "t.stl", write_text_stl, vtk("vtkSTLReader")),
    Format("VRML", "a.wrl", write_vrml, vtk("vtkVRMLImporter")),
    Format("NRRD, text", "t.nrrd", write_text_nrrd),
    Format("PLY, binary", "b.ply", partial(write_trimesh, "ply"), vtk("vtkPLYReader")),
    Format("STL, binary", "b.stl", partial(write_trimesh, "stl"), vtk("vtkSTLReader")),
    Format("GLB", "a.glb", partial(write_trimesh, "glb"), vtk("vtkGLTFReader")),
    Format("GLB, Draco", "d.glb", write_draco, None),  # Neither peer reads it.
    Format("zip of an OBJ", "a.zip", write_obj, vtk_zip_reader),
    Format("raw", "raw", write_raw, vtk_raw_reader),
    Format("NRRD, raw", "r.nrrd", write_image),
    Format("NRRD, gzip", "z.nrrd", partial(write_image, compress=True)),
    Format("MetaImage, zlib", "z.mha", partial(write_image, compress=True)),
    Format("NIfTI, gzip", "z.nii.gz", write_image),
    Format("DICOM series", "dicom", partial(write_slices, "dcm", "")),
    Format("DICOM, lossless JPEG", "dicom-jpeg", partial(write_slices, "dcm", "JPEG")),
    Format("DICOM, JPEG 2000", "dicom-j2k", partial(write_slices, "dcm", "JPEG2000")),
    Format("TIFF stack", "a.tif", write_image),
    Format("PNG folder", "png", partial(write_slices, "png", "")),
]


def in_child(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(run: Callable[[], float]) -> float:
    end = time.perf_counter() + ENOUGH_SECONDS
    results = [run()]
    while len(results) < MOST_RUNS and time.perf_counter() < end:
        results.append(run())
    return min(results)


def time_peer(peer: Reader, path: Path) -> float:
    peer(path)  # Imports its library.
    return best(lambda: seconds_of(peer(path)))


def time_plain_read(files: list[Path]) -> float:
    return best(lambda: seconds_of(lambda: [file.read_bytes() for file in files]))


def peak_megabytes(lamina: str, path: Path, scale: int) -> float:
    """Ends the script if the file was not read whole."""
    with subprocess.Popen([lamina, "info", "--json", path], stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    found = json.loads(output)["objects"][0] if status == 0 else {}
    triangles, size = 2 * COLUMNS * ROWS * scale, [SIDE, SIDE, SLICES * scale]
    if found.get("triangles") != triangles and found.get("size") != size:
        sys.exit(f"{path} was not read whole: {found}")
    return usage.ru_maxrss / 1024


def time_lamina(lamina: str, path: Path) -> float:
    return float(subprocess.check_output([Path(lamina).with_name("lamina-read-time"), path]))


def cell(figures: tuple[float | None, ...], digits: int) -> str:
    return ", ".join(f"{figure:.{digits}f}" for figure in figures if figure is not None)


def measure(lamina: str, folder: Path, kind: Format) -> str:
    """One row of the table. Each cell has the small size, then the large one."""
    figures = []
    for scale in SCALES:
        path = folder / f"{scale}-{kind.file}"
        done = path.with_name(path.name + ".done")
        if not done.exists():
            in_child(kind.write, path, scale)
            done.touch()
        files = list(path.iterdir()) if path.is_dir() else [path]
        size = sum(file.stat().st_size for file in files) / 1e6
        peak = peak_megabytes(lamina, path, scale)
        plain = 1000 * in_child(time_plain_read, files)
        own = 1000 * time_lamina(lamina, path)
        peer = 1000 * in_child(time_peer, kind.peer, path) if kind.peer else None
        figures.append((size, plain, own, peak, peer, peer / own if peer else None))
    cells = list(map(cell, zip(*figures, strict=True), (0, 1, 1, 0, 1, 1)))
    peer_name = "SimpleITK" if kind.peer is itk_reader else "VTK" if kind.peer else "none"
    return "| " + " | ".join([kind.name, *cells[:4], peer_name, *cells[4:]]) + " |"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    lamina, folder, wanted = sys.argv[1], Path(sys.argv[2]) / "readers", sys.argv[3:]
    folder.mkdir(parents=True, exist_ok=True)
    print(
        "| Format | File, MB | Plain read, ms | Lamina, ms | Peak, MB | Peer | Peer, ms | Ratio |"
    )
    print("|---|--:|--:|--:|--:|---|--:|--:|")
    for kind in FORMATS:
        if not wanted or any(word in kind.name for word in wanted):
            print(measure(lamina, folder, kind), flush=True)


if __name__ == "__main__":
    main()
