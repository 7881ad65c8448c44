"""What a batch finds, how it names its pictures, and what a second run does."""

import json
import subprocess
import time
from html.parser import HTMLParser
from urllib.parse import unquote

from PIL import Image
from program import BLUE, GREEN, LAMINA, RED, SMALL, ProgramTest, dicom_slice

BATCH = ("batch", "in", *SMALL, "-o", "out/{name}.png")
GREY = ("--mode=mip", "--window=0,255")


class Finding(ProgramTest):
    def test_series_are_one_item_and_side_files_none(self) -> None:
        self.write_card("in/card")
        self.write_card("in/deep/er/model", GREEN, image="maps/1.png")
        self.write(
            "in/deep/volume.nhdr",
            "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\ndata file: v2x2x2.raw\n",
        )
        for name in ("deep/v2x2x2.raw", "bare2x2x2.raw", "notes.txt", ".hidden/a.obj"):
            self.write(f"in/{name}", bytes(range(8)))
        for i in range(2, 6):
            self.write_image(f"in/deep/er/maps/{i}.png", BLUE)
            self.write_image(f"in/stack/s{i}.png", (90, 90, 90))
            self.write(f"in/ct/IM{i}", dicom_slice(1, i, 200))
        self.write_image("in/deep/preview.png", BLUE)
        (self.folder / "in/deep/circle").symlink_to("..")
        self.assertEqual(self.lamina(*BATCH, *GREY), "6 drawn, 0 skipped, 0 failed\n")
        names = ["bare2x2x2", "card", "ct", "deep/er/model", "deep/volume", "stack"]
        self.assertEqual(self.pictures(), [f"{name}.png" for name in names])
        self.assertEqual(self.middle("out/deep/er/model.png"), GREEN)
        self.assertEqual(self.middle("out/ct.png"), (200, 200, 200))
        self.assertEqual(self.middle("out/stack.png"), (90, 90, 90))

    def test_series_that_share_or_nest_folders_each_get_their_own_picture(self) -> None:
        for i in range(3):
            self.write(f"in/a/{2 * i}.dcm", dicom_slice(4, i, 40))
            self.write(f"in/a/{2 * i + 1}.dcm", dicom_slice(7, i, 70))
            self.write(f"in/{i}.dcm", dicom_slice(9, i, 90))
        self.lamina(*BATCH, *GREY)
        values = {name: self.middle(f"out/{name}")[0] for name in self.pictures()}
        self.assertEqual(values, {"a/series-4.png": 40, "a/series-7.png": 70, "in.png": 90})

    def test_a_tiff_of_many_pages_counts_even_beside_its_model(self) -> None:
        self.write_box("in/head.obj")
        page = Image.new("L", (8, 8), 120)
        page.save(self.folder / "in/head.tif", save_all=True, append_images=[page, page])
        page.save(self.folder / "in/photo.tif")
        self.lamina(*BATCH)
        self.assertEqual(self.pictures(), ["head.obj.png", "head.tif.png"])

    def test_a_shell_wildcard_finds_the_same(self) -> None:
        self.write_card("in/card")
        everything = [f"in/{path.name}" for path in (self.folder / "in").iterdir()]
        self.lamina("batch", *everything, "./in/card.obj", "in/", *SMALL, "-o", "out/{name}.png")
        self.assertEqual(self.pictures(), ["card.png"])

    def test_no_two_inputs_share_an_output(self) -> None:
        self.write_steps("in/a.nrrd")
        for name in ("in/a.obj", "in/a.obj.obj", "in/B.obj", "in/b.obj"):
            self.write_box(name)
        self.write_card("in/card", RED)
        self.write_card("more/card", GREEN)
        self.lamina(*BATCH, "more")
        self.assertEqual(len({name.lower() for name in self.pictures()}), 7)
        self.assertIn("a.nrrd.png", self.pictures())
        self.assertEqual(self.middle("out/in/card.png"), RED)
        self.assertEqual(self.middle("out/more/card.png"), GREEN)

    def test_its_own_pictures_are_no_series(self) -> None:
        for i in range(20):
            self.write_steps(f"in/scan{i}.nrrd")
        for pattern in ("in/first/{name}.png", "in/second/{name}.png", "in/{name}.png"):
            self.assertIn("20 drawn, 0 skipped", self.lamina("batch", "in", *SMALL, "-o", pattern))
            self.assertIn("0 drawn, 20 skipped", self.lamina("batch", "in", *SMALL, "-o", pattern))

    def test_a_folder_without_scans(self) -> None:
        self.write("in/notes.txt", "none yet")
        self.refuses(1, "no scan", *BATCH)


class Running(ProgramTest):
    def test_bad_files_are_reported_and_the_rest_go_on(self) -> None:
        self.write("in/a.obj", "f 1 2 3\n")
        self.write_card("in/b")
        self.write("in/c.nrrd", "")
        result = self.execute(LAMINA, *BATCH, "missing.ply", "--report=r.jsonl", status=1)
        self.assertEqual(self.pictures(), ["b.png"])
        lines = [json.loads(line) for line in (self.folder / "r.jsonl").read_text().splitlines()]
        self.assertEqual(
            {line["input"]: line["status"] for line in lines},
            {
                "in/a.obj": "failed",
                "in/b.obj": "drawn",
                "in/c.nrrd": "failed",
                "missing.ply": "failed",
            },
        )
        errors = [f"lamina: {line['error']}" for line in lines if "error" in line]
        self.assertCountEqual(result.stderr.decode().splitlines(), errors)

    def test_only_what_has_changed_is_drawn_again(self) -> None:
        for name in "abc":
            self.write_card(f"in/{name}")
        self.lamina(*BATCH)
        self.assertIn("0 drawn, 3 skipped", self.lamina(*BATCH))
        self.write_image("in/b-photo.png", GREEN)
        self.assertIn("1 drawn, 2 skipped", self.lamina(*BATCH))
        self.assertEqual(self.middle("out/b.png"), GREEN)
        (self.folder / "out/a.png").unlink()
        self.write("out/c.png", "damaged")
        self.assertIn("2 drawn, 1 skipped", self.lamina(*BATCH))
        self.assertIn("3 drawn", self.lamina(*BATCH, "--force"))
        self.assertIn("3 drawn", self.lamina(*BATCH, "--opacity=0.5"))

    def test_a_texture_that_turns_up_is_drawn(self) -> None:
        self.write_card("in/a")
        (self.folder / "in/a-photo.png").unlink()
        self.lamina(*BATCH)
        again = json.loads(self.lamina(*BATCH, "--report=-"))
        self.assertEqual(again["status"], "skipped")
        self.assertIn("a-photo.png", again["warnings"][0])
        self.write_image("in/a-photo.png", BLUE)
        self.lamina(*BATCH)
        self.assertEqual(self.middle("out/a.png"), BLUE)

    def test_a_killed_batch_goes_on_where_it_stopped(self) -> None:
        for i in range(60):
            self.write_card(f"in/{i}")
        command = (*BATCH, "--resolution=400,400", "--threads=1")
        with subprocess.Popen([LAMINA, *command], cwd=self.folder) as process:
            while process.poll() is None and len(self.pictures()) < 3:
                time.sleep(0.001)
            process.kill()
        done = len(self.pictures())
        self.assertLess(done, 60)
        self.assertEqual(self.lamina(*command), f"{60 - done} drawn, {done} skipped, 0 failed\n")
        self.assertEqual([self.middle(f"out/{name}") for name in self.pictures()], [RED] * 60)

    def test_no_texture_is_written_over(self) -> None:
        self.write_card("in/own", image="own.png")
        self.write_card("in/other", image="box.png")
        self.write_box("in/box.obj")
        before = self.contents()
        said = self.lamina("batch", "in", *SMALL, "--force", "-o", "in/{name}.png", status=1)
        self.assertEqual(said, "1 drawn, 0 skipped, 2 failed\n")
        self.assertLessEqual(before.items(), self.contents().items())

    def test_large_scans_take_turns_and_all_get_theirs(self) -> None:
        for name in "abc":
            with self.write(f"in/{name}.nrrd", "").open("wb") as file:
                file.write(b"NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\n")
                file.write(b"encoding: raw\nbyte skip: -1\n\n")
                file.truncate(40 << 20)
        self.assertIn("3 drawn", self.lamina(*BATCH))

    def test_turntables(self) -> None:
        self.write_box("in/box.obj")
        command = ("batch", "in", *SMALL, "--turntable=2", "-o", "out/{name}/{frame}.png")
        self.lamina(*command)
        self.assertEqual(self.pictures(), ["box/0000.png", "box/0001.png"])
        self.assertIn("1 skipped", self.lamina(*command))

    def test_progress_shows_only_on_a_terminal(self) -> None:
        self.write_box("in/a.obj")
        self.write_box("in/b.obj")
        self.assertEqual(self.execute(LAMINA, *BATCH).stderr, b"")
        self.assertIn("50% 1 of 2", self.on_terminal(*BATCH)[1])

    def test_names_stay_text_on_the_contact_sheet(self) -> None:
        name = "javascript:<img src=x onerror='a()'>\"&amp; #?%41é"
        self.write_box(f"in/{name}.obj")
        self.write("in/<script>\x1b.obj", "")
        sheet = ("-o", "out/{name}.png", "--contact-sheet=out/index.html")
        self.lamina("batch", str(self.folder / "in"), *SMALL, *sheet, status=1)
        tags: list[tuple[str, dict[str, str | None]]] = []
        texts: list[str] = []

        class Page(HTMLParser):
            def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
                tags.append((tag, dict(attrs)))

            def handle_data(self, data: str) -> None:
                texts.append(data)

        Page().feed((self.folder / "out/index.html").read_text())
        self.assertNotIn("script", dict(tags))
        self.assertNotIn(str(self.folder), "".join(texts))
        self.assertLessEqual({name, r"<script>\x1b"}, set(texts))
        (source,) = [str(attributes["src"]) for tag, attributes in tags if tag == "img"]
        self.assertRegex(source, r"\A[\w%.]+\Z")
        self.assertEqual([unquote(source)], self.pictures())
