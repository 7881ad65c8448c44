"""What render, slice, info, bench and demo do when all goes well."""

import json
import random
import zlib

from PIL import Image
from program import GREEN, LAMINA, RED, SMALL, ProgramTest, psnr


class Render(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write_card("card")

    def test_shows_the_photo_and_says_nothing(self) -> None:
        result = self.execute(LAMINA, "render", "card.obj", "-o", "a.png")
        self.assertEqual(result.stdout + result.stderr, b"")
        self.assertEqual(self.image("a.png").size, (1024, 1024))
        self.assertEqual(self.middle("a.png"), RED)

    def test_options_take_values_after_a_space_or_an_equals_sign(self) -> None:
        options = {
            "--resolution": "80,40",
            "--background-color": "0,1,0",
            "--camera-azimuth-angle": "-30",
        }
        self.lamina(
            "render",
            "card.obj",
            "-o",
            "a.png",
            *(word for pair in options.items() for word in pair),
        )
        self.lamina("render", "card.obj", "--output=b.png", *map("=".join, options.items()))
        self.assertEqual(self.image("a.png").size, (80, 40))
        self.assertEqual(self.image("a.png").getpixel((0, 0)), (*GREEN, 255))
        self.assertEqual(self.image("a.png").tobytes(), self.image("b.png").tobytes())

    def test_the_extension_chooses_the_format(self) -> None:
        self.write_box("box.obj")
        view = ("box.obj", *SMALL, "--camera-azimuth-angle=30")
        self.lamina("render", *view, "-o", "a.png")
        for name, kind in {"b.jpg": "JPEG", "c.JPEG": "JPEG", "d.webp": "WEBP"}.items():
            self.lamina("render", *view, "-o", name)
            with Image.open(self.folder / name) as image:
                self.assertEqual(image.format, kind)
                self.assertGreater(psnr(image, self.image("a.png")), 35)

    def test_transparency_is_kept_or_shown_over_black(self) -> None:
        for name in ("a.png", "a.webp", "a.jpg"):
            self.lamina(
                "render", "card.obj", *SMALL, "--no-background", "--opacity=0.5", "-o", name
            )
        for name in ("a.png", "a.webp"):
            self.assertIn(self.image(name).getchannel("A").getextrema(), [(0, 127), (0, 128)])
        self.assertEqual(self.middle("a.png"), RED)
        self.assertAlmostEqual(self.middle("a.jpg")[0], 128, delta=3)

    def test_standard_output_gets_the_same_png(self) -> None:
        self.lamina("render", "card.obj", *SMALL, "-o", "a.png")
        result = self.execute(LAMINA, "render", "card.obj", *SMALL, "-o", "-")
        self.assertEqual(result.stdout, (self.folder / "a.png").read_bytes())

    def test_a_png_of_noise_is_exact(self) -> None:
        noise = Image.frombytes("RGB", (300, 500), random.Random(1).randbytes(300 * 500 * 3))
        noise.save(self.folder / "card-photo.png")
        # The card fills the frame, with one texel in each pixel.
        self.write(
            "wide.lamina.json",
            json.dumps(
                {
                    "lamina": 1,
                    "objects": [
                        {
                            "file": "card.obj",
                            "transform": [
                                [0.6, 0, 0, -0.3],
                                [0, 1, 0, -0.5],
                                [0, 0, 1, 0],
                                [0, 0, 0, 1],
                            ],
                        }
                    ],
                }
            ),
        )
        view = ("--camera-position=0,0,0.5", "--camera-view-angle=90", "--anti-aliasing=none")
        self.lamina("render", "wide.lamina.json", *view, "--resolution=300,500", "-o", "a.png")
        self.assertGreater(psnr(self.image("a.png"), noise), 50)
        # Pillow stops before the stream's checksum.
        file, stream = (self.folder / "a.png").read_bytes()[8:], b""
        while file:
            length = int.from_bytes(file[:4])
            stream += file[8 : 8 + length] if file[4:8] == b"IDAT" else b""
            file = file[12 + length :]
        self.assertEqual(len(zlib.decompress(stream)), 500 * (1 + 3 * 300))

    def test_the_longest_side(self) -> None:
        for name in ("a.png", "a.jpg"):
            self.lamina("render", "card.obj", "--resolution=16384,32", "-o", name)
            self.assertEqual(self.image(name).size, (16384, 32))
            self.assertGreater(self.middle(name)[0], 240)

    def test_a_saved_scene_gives_the_same_picture(self) -> None:
        options = (*SMALL, "--camera-elevation-angle=40", "--save-scene=s.lamina.json")
        self.lamina("render", "card.obj", *options, "-o", "a.png")
        self.lamina("render", "s.lamina.json", "-o", "b.png")
        self.assertEqual(self.image("a.png").tobytes(), self.image("b.png").tobytes())

    def test_replacing_keeps_links_and_privacy(self) -> None:
        self.write("private.png", "old").chmod(0o600)
        (self.folder / "link.png").symlink_to("private.png")
        self.lamina("render", "card.obj", *SMALL, "-o", "link.png")
        self.assertEqual(self.middle("private.png"), RED)
        self.assertEqual((self.folder / "private.png").stat().st_mode & 0o777, 0o600)

    def test_a_missing_texture_is_a_warning(self) -> None:
        (self.folder / "card-photo.png").unlink()
        result = self.execute(LAMINA, "render", "card.obj", *SMALL, "-o", "a.png")
        self.assertRegex(result.stderr.decode(), r"\Alamina: warning: .*card-photo\.png.*\n\Z")


class OtherCommands(ProgramTest):
    def test_slice_shows_the_values_at_its_point(self) -> None:
        self.write_steps("steps.nrrd")
        self.lamina("slice", "steps.nrrd", *SMALL, "--at=1,1,2", "--window=0,255", "-o", "a.png")
        self.assertAlmostEqual(self.middle("a.png")[0], 100, delta=1)
        self.lamina("slice", "steps.nrrd", "--plane=all", "-o", "b.png")
        self.assertEqual(self.image("b.png").size, (1920, 640))

    def test_info_describes_each_object(self) -> None:
        self.write_card("card")
        self.write_steps("steps.nrrd")
        facts = json.loads(self.lamina("info", "card.obj", "steps.nrrd", "--json", "--at=1,1,2.5"))
        card, steps = facts["objects"]
        self.assertEqual((card["kind"], card["triangles"], card["textures"]), ("surface", 2, 1))
        self.assertEqual(card["bounds"], [[0, 0, 0], [1, 1, 0]])
        self.assertEqual(
            (steps["size"], steps["range"], steps["value"]), ([4, 4, 6], [0, 250], 125)
        )
        self.assertEqual(facts["warnings"], [])
        self.assertRegex(self.lamina("info", "steps.nrrd", "--at=9,9,9"), r"value +none")

    def test_info_lists_what_lamina_has(self) -> None:
        self.assertIn("ct-bone", self.lamina("info", "--presets"))
        self.assertIn("objects", json.loads(self.lamina("info", "--schema"))["properties"])

    def test_bench_saves_the_picture_that_render_draws(self) -> None:
        self.write_box("box.obj")
        figures = json.loads(
            self.lamina("bench", "box.obj", *SMALL, "--frames=2", "--json", "-o", "a.png")
        )
        self.lamina("render", "box.obj", *SMALL, "-o", "b.png")
        self.assertEqual(self.image("a.png").tobytes(), self.image("b.png").tobytes())
        self.assertEqual(figures["backend"], "cpu")
        self.assertLessEqual(figures["load_s"], figures["first_image_s"])
        self.assertGreater(min(figures["frame_ms"], figures["peak_mb"]), 0)

    def test_demo_says_where_its_pictures_are(self) -> None:
        named = [word for word in self.lamina("demo").split() if word.startswith("lamina-demo/")]
        pictures = [name for name in named if name.endswith(".png")]
        self.assertEqual(len(pictures), 3)
        for name in pictures:
            self.assertIsNone(self.image(name).getcolors(500), f"{name} is nearly blank")

    def test_help_and_version(self) -> None:
        self.assertRegex(self.lamina("--version"), r"\Alamina \d+\.\d+\.\d+\n\Z")
        for command in ("demo", "render", "slice", "batch", "info", "bench"):
            self.assertIn(f"  {command} ", self.lamina("--help"))
            self.assertIn(f"lamina {command}", self.lamina(command, "--help"))
