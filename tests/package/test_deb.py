"""The Debian package, unpacked away from where it was made, holds what `cmake --install` gives."""

from pathlib import Path

from outside import OutsideProjectTest
from program import LAMINA, RED, SMALL

BUILD = Path(LAMINA).parent


class Package(OutsideProjectTest):
    def test_it_holds_the_programs_the_manual_and_the_library(self) -> None:
        self.execute("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("lamina_*.deb")
        needs = self.execute("dpkg-deb", "--field", package, "Depends", "Recommends").stdout
        self.assertRegex(needs, rb"Depends: .*libtbb.*\nRecommends: .*libglm-dev")
        self.assertNotIn(b"vtk", needs)
        self.execute("dpkg-deb", "--extract", package, "root")
        prefix = self.folder / "root/usr"

        self.write_card("card")
        self.execute(prefix / "bin/lamina", "render", "card.obj", *SMALL, "-o", "a.png")
        self.assertEqual(self.middle("a.png"), RED)

        manual = self.execute(
            "man", "--warnings", "--local-file", prefix / "share/man/man1/lamina.1.gz"
        )
        self.assertEqual(manual.stderr, b"")
        for option in (b"--turntable FRAMES", b"--shard I/N|auto", b"--raw-offset BYTES"):
            self.assertIn(option, manual.stdout)
        if (BUILD / "lamina-viewer").exists():
            self.assertTrue((prefix / "bin/lamina-viewer").exists())
            self.execute("desktop-file-validate", prefix / "share/applications/lamina.desktop")

        self.check_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")
        if list(BUILD.glob("bridges/vtk/*.a")):
            self.assertEqual(self.execute("consumer/actors", "card.obj").stdout, b"2 triangles\n")
