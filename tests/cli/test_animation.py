"""Turntables and sweeps, decoded by Pillow and by ffmpeg."""

import os
import subprocess
import time

from PIL import Image, ImageSequence
from program import LAMINA, SMALL, ProgramTest, psnr


class Animations(ProgramTest):
    def gif_frames(self, name: str) -> list[Image.Image]:
        with Image.open(self.folder / name) as gif:
            return [frame.convert("RGBA") for frame in ImageSequence.Iterator(gif)]

    def test_frames_are_the_stills_of_one_turn(self) -> None:
        self.write_box("box.obj", 1, 2, 3)
        view = ("render", "box.obj", *SMALL, "--camera-position=5,4,9")
        self.lamina(*view, "--turntable=5", "-o", "out/f{frame}.png")
        self.assertEqual(self.pictures(), [f"f000{i}.png" for i in range(5)])
        for i in range(5):
            self.lamina(*view, f"--camera-azimuth-angle={72 * i}", "-o", "still.png")
            self.assertGreater(psnr(self.image(f"out/f000{i}.png"), self.image("still.png")), 50)

    def test_the_data_stays_in_frame_and_fills_it(self) -> None:
        cases: list[tuple[tuple[float, float, float], list[str]]] = [
            ((1, 1, 6), []),
            ((1, 1, 6), ["--camera-orthographic"]),
            ((1, 6, 1), ["--up=+z", "--camera-elevation-angle=25"]),
            ((0.001, 1, 5), []),
            ((2, 0.1, 5), []),
            ((2, 0.001, 5), []),
        ]
        for size, options in cases:
            with self.subTest(size=size, options=options):
                self.write_box("box.obj", *size)
                self.lamina(
                    "render",
                    "box.obj",
                    "--resolution=100,100",
                    "--no-background",
                    "--turntable=20",
                    *options,
                    "-o",
                    "out/{frame}.png",
                )
                boxes = [
                    self.image(f"out/{name}").getchannel("A").getbbox() for name in self.pictures()
                ]
                margin = min(min(edge, 100 - edge) for box in boxes if box for edge in box)
                self.assertIn(margin, range(2, 8))

    def test_a_gif_is_close_to_the_true_frames_with_one_palette(self) -> None:
        self.write_card("card")
        ramp = Image.linear_gradient("L")
        bands = [ramp, ramp.rotate(90), Image.radial_gradient("L")]
        Image.merge("RGB", bands).save(self.folder / "card-photo.png")
        view = ("render", "card.obj", "--resolution=160,120", "--turntable=7")
        self.lamina(*view, "-o", "out/{frame}.png")
        self.lamina(*view, "--fps=20", "-o", "a.gif")
        frames = self.gif_frames("a.gif")
        for frame, name in zip(frames, self.pictures(), strict=True):
            self.assertGreater(psnr(frame, self.image(f"out/{name}")), 34)
            self.assertEqual(frame.getpixel((0, 0)), self.image(f"out/{name}").getpixel((0, 0)))
        colors = {color for frame in frames for _, color in frame.getcolors() or []}
        self.assertIn(len(colors), range(200, 257))
        with Image.open(self.folder / "a.gif") as gif:
            self.assertEqual((gif.info["loop"], gif.info["duration"]), (0, 50))

    def test_a_clear_gif_leaves_no_trail(self) -> None:
        self.write_box("box.obj", 1, 1, 4)
        view = ("render", "box.obj", *SMALL, "--no-background", "--turntable=7")
        self.lamina(*view, "-o", "out/{frame}.png")
        self.lamina(*view, "-o", "a.gif")
        for frame, name in zip(self.gif_frames("a.gif"), self.pictures(), strict=True):
            solid = self.image(f"out/{name}").getchannel("A").point(lambda a: 255 * (a >= 128))
            self.assertEqual(frame.getchannel("A").tobytes(), solid.tobytes())

    def test_a_sweep_visits_each_slice(self) -> None:
        self.write_steps("steps.nrrd")
        self.lamina("slice", "steps.nrrd", *SMALL, "--window=0,255", "--sweep=6", "-o", "a.gif")
        for z, frame in zip(range(6), self.gif_frames("a.gif"), strict=True):
            self.assertAlmostEqual(self.middle(frame)[0], 50 * z, delta=2)

    def test_an_mp4_of_odd_size_with_a_name_that_a_shell_would_run(self) -> None:
        self.write_card("card", (200, 120, 40))
        view = ("render", "card.obj", "--resolution=161,121", "--turntable=5")
        name = "-y $(touch x); pipe:1.mp4"
        self.lamina(*view, "-o", "out/{frame}.png")
        self.lamina(*view, f"--output={name}")
        self.assertFalse((self.folder / "x").exists())
        self.execute(
            "ffmpeg", "-nostdin", "-i", self.folder / name, "-start_number", "0", "%04d.png"
        )
        self.assertEqual(len(list(self.folder.glob("0*.png"))), 5)
        for picture in self.pictures():
            frame = self.image(picture)
            self.assertEqual(frame.size, (162, 122))
            self.assertGreater(psnr(frame.crop((0, 0, 161, 121)), self.image(f"out/{picture}")), 30)
        for seen, true in zip(self.middle("0000.png"), (200, 120, 40)):
            self.assertAlmostEqual(seen, true, delta=4)

    def test_an_absent_or_failing_ffmpeg(self) -> None:
        self.write_card("card")
        self.environment["PATH"] = str(self.folder)
        command = ("render", "card.obj", "--turntable=3", "-o", "a.mp4")
        self.refuses(1, "needs the program ffmpeg", *command)
        self.write("ffmpeg", "#!/bin/sh\necho half a film\necho out of order >&2\nexit 1\n").chmod(
            0o755
        )
        self.refuses(1, "out of order", *command)

    def test_memory_does_not_grow_with_the_frames(self) -> None:
        self.write_box("box.obj")
        # AddressSanitizer would hold on to freed memory.
        self.environment["ASAN_OPTIONS"] = "quarantine_size_mb=0"
        peaks = []
        for frames in (10, 110):
            command = [
                LAMINA,
                "render",
                "box.obj",
                "--resolution=300,300",
                "--anti-aliasing=none",
                "--threads=2",
                f"--turntable={frames}",
                "-o",
                "a.gif",
            ]
            with subprocess.Popen(command, cwd=self.folder, env=self.environment) as process:
                _, status, usage = os.wait4(process.pid, 0)
            self.assertEqual(status, 0)
            peaks.append(usage.ru_maxrss * 1024)
        self.assertLess(peaks[1] - peaks[0], 100 * 300 * 300)

    def test_a_kill_leaves_no_part_of_a_gif(self) -> None:
        self.write_box("box.obj")
        command = [LAMINA, "render", "box.obj", *SMALL, "--turntable=100000", "-o", "a.gif"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            time.sleep(0.3)
            self.assertIsNone(process.poll())
            process.kill()
        self.assertFalse((self.folder / "a.gif").exists())
