"""An outside project fetches Lamina from a git URL and builds it with its own."""

import shutil

from outside import OutsideProjectTest
from program import ROOT


class FetchContent(OutsideProjectTest):
    def test_an_outside_project_renders(self) -> None:
        # A repository of the files as they are now, whether or not they are committed.
        for name in ("apps", "bridges", "cmake", "include", "src"):
            shutil.copytree(ROOT / name, self.folder / "origin" / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "origin")
        git = (
            "git",
            "-C",
            "origin",
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
        )
        self.execute(*git, "init", "--initial-branch=main")
        self.execute(*git, "add", ".")
        self.execute(*git, "commit", "--no-gpg-sign", "--message=Lamina")
        url = (self.folder / "origin").as_uri()
        self.check_consumer(f"-DLAMINA_URL={url}", "-DCMAKE_UNITY_BUILD=ON")
        self.assertEqual(list(self.folder.glob("consumer/_deps/lamina-build/apps")), [])
