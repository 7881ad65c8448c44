#!/usr/bin/env python3
"""Times a peer on one file and prints its figures, with the camera it used, as JSON.

  peers.py vtk-gl  scan/scan.obj -o vtk.png
  peers.py vtk-cpu ct.nrrd --tf bone.vp
  peers.py ospray  ct.nrrd --tf glass.vp --mode mip

The frames are one turn about the up axis. Rays take two samples per smallest voxel edge.
"""

import argparse
import ctypes as c
import json
import os
import resource
import sys
import time
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from PIL import Image

os.environ.setdefault("VTK_DEFAULT_OPENGL_WINDOW", "vtkEGLRenderWindow")
os.environ.setdefault("VTK_SMP_BACKEND_IN_USE", "STDThread")

Array = np.ndarray[Any, Any]
Handle = c.c_void_p
VIEW_ANGLE = 30.0


def read_vp(path: str) -> dict[str, Any]:
    rows = [[float(x) for x in line.split()] for line in Path(path).read_text().splitlines()]
    return dict(
        shade=int(rows[1][0]),
        diffuse=rows[2][0],
        ambient=rows[3][0],
        specular=rows[4][0],
        power=rows[5][0],
        opacity=np.reshape(rows[6][1:], (-1, 2)),
        colour=np.reshape(rows[8][1:], (-1, 4)),
    )


def read_volume(path: str) -> tuple[Any, Array, Array]:
    """Voxels as [z, y, x], and the 4 x 4 matrix from voxel index to LPS millimetres."""
    import SimpleITK as sitk

    image: Any = sitk.ReadImage(path)
    to_world = np.eye(4)
    to_world[:3, :3] = np.reshape(image.GetDirection(), (3, 3)) * image.GetSpacing()
    to_world[:3, 3] = image.GetOrigin()
    return image, sitk.GetArrayViewFromImage(image), to_world


def volume_bounds(voxels: Array, to_world: Array) -> Array:
    corners = np.array(list(np.ndindex(2, 2, 2))) * (np.array(voxels.shape[::-1]) - 1)
    world = corners @ to_world[:3, :3].T + to_world[:3, 3]
    return np.array([world.min(0), world.max(0)])


def orbit(
    low: Array, high: Array, up: Array, frames: int, close: bool
) -> tuple[list[Array], Array]:
    """Eye positions and their target, placed so that the data fills the picture."""
    target, distance = (low + high) / 2, (1.5 if close else 2.1) * (high - low).max()
    front = np.array([0.0, -1, 0]) if up[2] else np.array([0.0, 0, 1])
    angles = np.radians((65 if close else 20) + 360 * np.arange(frames) / frames)
    level = [np.cos(a) * front + np.sin(a) * np.cross(up, front) for a in angles]
    rise = np.radians(35 if close else 0)
    return [target + distance * (np.cos(rise) * way + np.sin(rise) * up) for way in level], target


class Vtk:
    def __init__(self, args: argparse.Namespace) -> None:
        import vtk

        self.vtk, self.args = vtk, args
        self.renderer, self.window = vtk.vtkRenderer(), vtk.vtkRenderWindow()
        self.window.SetOffScreenRendering(1)
        self.window.SetMultiSamples(0)
        self.window.SetSize(*args.size)
        self.window.AddRenderer(self.renderer)
        self.renderer.GetActiveCamera().SetViewAngle(VIEW_ANGLE)

    def load_surface(self, path: str) -> Array:
        importer = self.vtk.vtkOBJImporter()
        importer.SetFileName(path)
        importer.SetFileNameMTL(str(Path(path).with_suffix(".mtl")))
        importer.SetTexturePath(str(Path(path).parent))
        importer.SetRenderWindow(self.window)
        importer.Update()
        for actor in self.renderer.GetActors():
            actor.GetProperty().LightingOff()
            if texture := actor.GetTexture():
                texture.InterpolateOn()
                texture.MipmapOn()
        return np.reshape(self.renderer.ComputeVisiblePropBounds(), (3, 2)).T

    def load_volume(self, path: str) -> Array:
        from vtk.util.numpy_support import numpy_to_vtk

        vtk, tf = self.vtk, read_vp(self.args.tf)
        self.keep, voxels, to_world = read_volume(path)
        spacing = np.linalg.norm(to_world[:3, :3], axis=0)
        grid = vtk.vtkImageData()
        grid.SetDimensions(*voxels.shape[::-1])
        grid.SetSpacing(*spacing)
        grid.GetPointData().SetScalars(numpy_to_vtk(voxels.ravel()))
        on_cpu = self.args.peer == "vtk-cpu"
        mapper = (
            vtk.vtkFixedPointVolumeRayCastMapper() if on_cpu else vtk.vtkGPUVolumeRayCastMapper()
        )
        mapper.SetInputData(grid)
        mapper.AutoAdjustSampleDistancesOff()
        mapper.SetSampleDistance(spacing.min() / self.args.samples)
        if self.args.mode == "mip":
            mapper.SetBlendModeToMaximumIntensity()
        look = vtk.vtkVolumeProperty()
        look.SetInterpolationTypeToLinear()
        look.SetShade(tf["shade"])
        look.SetAmbient(tf["ambient"])
        look.SetDiffuse(tf["diffuse"])
        look.SetSpecular(tf["specular"])
        look.SetSpecularPower(tf["power"])
        opacity, colour = vtk.vtkPiecewiseFunction(), vtk.vtkColorTransferFunction()
        for point in tf["opacity"]:
            opacity.AddPoint(*point)
        for point in tf["colour"]:
            colour.AddRGBPoint(*point)
        look.SetScalarOpacity(opacity)
        look.SetColor(colour)
        placement = vtk.vtkMatrix4x4()
        placement.DeepCopy((to_world / [*spacing, 1]).ravel())
        volume = vtk.vtkVolume()
        volume.SetMapper(mapper)
        volume.SetProperty(look)
        volume.SetUserMatrix(placement)
        self.renderer.AddVolume(volume)
        return volume_bounds(voxels, to_world)

    def draw(self, eye: Array, target: Array, up: Array) -> Array:
        camera = self.renderer.GetActiveCamera()
        camera.SetPosition(*eye)
        camera.SetFocalPoint(*target)
        camera.SetViewUp(*up)
        self.renderer.ResetCameraClippingRange()
        self.window.Render()
        width, height = self.args.size
        pixels = self.vtk.vtkUnsignedCharArray()
        self.window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, pixels)
        return np.array(memoryview(pixels)).reshape(height, width, 4)


class Ospray:
    """OSPRay's scivis renderer through its C API. The type codes are those of OSPEnums.h."""

    TYPES: ClassVar = dict(uint8=2500, int16=3000, uint16=3500, uint32=4500, float32=6000)
    KINDS: ClassVar = dict(geometry=104, instance=108, light=109, volume=115)
    BOOL, OBJECT, INT, UINT, FLOAT, AFFINE = 250, 0x8000000, 4000, 4500, 6000, 12003

    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.keep: list[Any] = []
        self.lib = c.CDLL(str(Path(sys.prefix) / "lib" / "libospray.so"))
        self.lib.ospInit(None, None)
        self.frame = self.call("NewFrameBuffer", *args.size, 1, 1)  # RGBA8, colour only
        self.camera = self.new(
            "Camera", "perspective", fovy=VIEW_ANGLE, aspect=args.size[0] / args.size[1]
        )

    def call(self, name: str, *values: Any) -> Handle:
        function = getattr(self.lib, "osp" + name)
        function.restype = c.c_void_p
        return c.c_void_p(function(*(v.encode() if isinstance(v, str) else v for v in values)))

    def share(self, address: Any, code: int, shape: Any) -> Handle:
        counts = [*shape[::-1], 1, 1][:3]
        sizes = [v for n in counts for v in (c.c_uint64(n), c.c_int64(0))]
        return self.new("SharedData", address, code, *sizes, None, None)

    def data(self, array: Array, width: int = 1) -> Handle:
        self.keep.append(array := np.ascontiguousarray(array))
        code = self.TYPES[array.dtype.name] + width - 1
        return self.share(
            c.c_void_p(array.ctypes.data), code, array.shape[:-1] if width > 1 else array.shape
        )

    def objects(self, kind: str, *handles: Handle) -> Handle:
        self.keep.append(array := (c.c_void_p * len(handles))(*handles))
        return self.share(array, self.OBJECT + self.KINDS[kind], [len(handles)])

    def set(self, handle: Handle, **parameters: Any) -> Handle:
        for name, value in parameters.items():
            if isinstance(value, c.c_void_p):
                code = self.OBJECT
            elif isinstance(value, (bool, int)):
                code, value = (self.BOOL if isinstance(value, bool) else self.UINT), c.c_int(value)
            elif isinstance(value, tuple):  # (type code, floats)
                code, value = value[0], (c.c_float * len(value[1]))(*value[1])
            else:
                floats = np.ravel(value)
                code, value = self.FLOAT + len(floats) - 1, (c.c_float * len(floats))(*floats)
            self.call("SetParam", handle, name, code, c.byref(value))
        self.call("Commit", handle)
        return handle

    def new(self, kind: str, *values: Any, **parameters: Any) -> Handle:
        return self.set(self.call("New" + kind, *values), **parameters)

    def stage(self, group: Handle, to_world: Array, light: Handle, **renderer: Any) -> None:
        placed = self.new("Instance", group, transform=(self.AFFINE, to_world[:3].T.ravel()))
        self.world = self.new(
            "World", instance=self.objects("instance", placed), light=self.objects("light", light)
        )
        self.renderer = self.new("Renderer", "scivis", **renderer)

    def load_surface(self, path: str) -> Array:
        import trimesh

        scene = trimesh.load_scene(path, process=False)
        models = []
        for mesh in scene.geometry.values():
            image = np.asarray(mesh.visual.material.image.convert("RGB"))[::-1]
            texture = self.new("Texture", "texture2d", format=3, data=self.data(image, 3))  # RGB8
            geometry = self.new(
                "Geometry",
                "mesh",
                index=self.data(mesh.faces.astype("uint32"), 3),
                **{
                    "vertex.position": self.data(mesh.vertices.astype("float32"), 3),
                    "vertex.texcoord": self.data(mesh.visual.uv.astype("float32"), 2),
                },
            )
            material = self.new("Material", "obj", kd=[1, 1, 1], map_kd=texture)
            models.append(self.new("GeometricModel", geometry, material=material))
        group = self.new("Group", geometry=self.objects("geometry", *models))
        self.stage(group, np.eye(4), self.new("Light", "ambient"))
        return np.asarray(scene.bounds)

    def load_volume(self, path: str) -> Array:
        tf = read_vp(self.args.tf)
        image, voxels, to_world = read_volume(path)
        self.keep.append(image)
        spacing = np.linalg.norm(to_world[:3, :3], axis=0)
        values = np.linspace(tf["opacity"][0, 0], tf["opacity"][-1, 0], 1024)
        colour = np.stack(
            [np.interp(values, tf["colour"][:, 0], tf["colour"][:, k]) for k in (1, 2, 3)], -1
        )
        extinction = -np.log(1 - np.interp(values, *tf["opacity"].T).clip(0, 0.999))
        table = self.new(
            "TransferFunction",
            "piecewiseLinear",
            value=(10000, values[[0, -1]]),
            color=self.data(colour.astype("float32"), 3),
            opacity=self.data(extinction.astype("float32")),
        )
        grid = self.new("Volume", "structuredRegular", data=self.data(voxels), gridSpacing=spacing)
        model = self.new(
            "VolumetricModel", grid, transferFunction=table, gradientShadingScale=float(tf["shade"])
        )
        self.lamp = self.new("Light", "distant", intensity=3.0)
        group = self.new("Group", volume=self.objects("volume", model))
        self.stage(
            group, to_world / [*spacing, 1], self.lamp, volumeSamplingRate=float(self.args.samples)
        )
        return volume_bounds(voxels, to_world)

    def draw(self, eye: Array, target: Array, up: Array) -> Array:
        self.set(self.camera, position=eye, direction=target - eye, up=up)
        if hasattr(self, "lamp"):
            self.set(self.lamp, direction=target - eye)
            self.call("Commit", self.world)
        future = self.call("RenderFrame", self.frame, self.renderer, self.camera, self.world)
        self.call("Wait", future, 100000)  # OSP_TASK_FINISHED
        self.call("Release", future)
        mapped = self.call("MapFrameBuffer", self.frame, 1)
        pixels = np.ctypeslib.as_array(
            c.cast(mapped, c.POINTER(c.c_uint8)), (*self.args.size[::-1], 4)
        ).copy()
        self.call("UnmapFrameBuffer", mapped, self.frame)
        return pixels


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("peer", choices=["vtk-gl", "vtk-cpu", "ospray"])
    parser.add_argument("file")
    parser.add_argument("--tf", help="a 3D Slicer .vp file; without it the file is read as an OBJ")
    parser.add_argument(
        "--mode", choices=["composite", "mip"], default="composite", help="mip: VTK only"
    )
    parser.add_argument("--samples", type=float, default=2, help="samples per smallest voxel edge")
    parser.add_argument(
        "--resolution",
        dest="size",
        default=(1024, 1024),
        type=lambda text: tuple(map(int, text.split(","))),
    )
    parser.add_argument("--close", action="store_true", help="look from nearer, and from above")
    parser.add_argument("--frames", type=int, default=8)
    parser.add_argument("-o", "--output", help="where to save the first frame")
    args = parser.parse_args()

    peer = Ospray(args) if args.peer == "ospray" else Vtk(args)
    up = np.array([0.0, 0, 1] if args.tf else [0.0, 1, 0])
    start = time.perf_counter()
    low, high = peer.load_volume(args.file) if args.tf else peer.load_surface(args.file)
    loaded = time.perf_counter()
    eyes, target = orbit(low, high, up, max(args.frames, 1), args.close)
    first = peer.draw(eyes[0], target, up)
    shown = time.perf_counter()
    for eye in eyes[: args.frames]:
        peer.draw(eye, target, up)
    frame_ms = 1000 * (time.perf_counter() - shown) / args.frames if args.frames else None
    if not first[..., :3].any():
        sys.exit(f"{args.peer} drew an empty picture, so its time means nothing")
    if args.output:
        Image.fromarray(first[::-1, :, :3]).save(args.output)
    print(
        json.dumps(
            dict(
                load_s=loaded - start,
                first_image_s=shown - start,
                frame_ms=frame_ms,
                peak_mb=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
                camera=dict(
                    position=list(eyes[0]),
                    focal_point=list(target),
                    view_up=list(up),
                    view_angle=VIEW_ANGLE,
                ),
            )
        )
    )


if __name__ == "__main__":
    main()
