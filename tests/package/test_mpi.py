"""Real Open MPI ranks share a batch."""

import json

from program import LAMINA, ProgramTest

MPIRUN = ("mpirun", "--allow-run-as-root", "--oversubscribe", "-np", "3")
BATCH = (LAMINA, "batch", "in", "-o", "out/{name}.png", "--shard=auto", "--report=r.jsonl")


class Ranks(ProgramTest):
    def test_each_scan_is_drawn_by_one_rank(self) -> None:
        for i in range(8):
            self.write_box(f"in/{i}.obj")
        self.execute(*MPIRUN, *BATCH, "--resolution=64,64")
        reports = [(self.folder / f"r.{rank}.jsonl").read_text().splitlines() for rank in range(3)]
        self.assertEqual([len(lines) for lines in reports], [3, 3, 2])
        outputs = [json.loads(line)["output"] for lines in reports for line in lines]
        self.assertCountEqual(outputs, [f"out/{i}.png" for i in range(8)])
        self.assertEqual(len(self.pictures()), 8)

    def test_a_bad_file_on_one_rank_does_not_end_the_others(self) -> None:
        self.write("in/0.obj", "")
        self.write_box("in/1.obj")
        # This ffmpeg outlasts the time that mpirun gives the other ranks after a failure.
        self.write("bin/ffmpeg", "#!/bin/sh\nsleep 5\nexec cat\n").chmod(0o755)
        self.environment["PATH"] = f"{self.folder / 'bin'}:{self.environment['PATH']}"
        self.execute(
            *MPIRUN, *BATCH, "--resolution=8,8", "--turntable=1", "-o", "out/{name}.mp4", status=1
        )
        self.assertTrue((self.folder / "out/1.mp4").exists())
