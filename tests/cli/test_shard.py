"""Shards share a batch out, by their own numbers or by Slurm's."""

import json

from program import SMALL, ProgramTest


class Shards(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        for i in range(7):
            self.write_box(f"in/{i}.obj")

    def share(self, shard: str, **variables: int) -> list[str]:
        self.environment |= {f"SLURM_{name}": str(value) for name, value in variables.items()}
        report = self.lamina(
            "batch", "in", *SMALL, "-o", "out/{name}.png", "--report=-", f"--shard={shard}"
        )
        return [json.loads(line)["input"] for line in report.splitlines()]

    def test_shares_are_even_and_cover_the_batch_once(self) -> None:
        shares = [self.share(f"{i}/3") for i in range(3)]
        self.assertEqual([len(share) for share in shares], [3, 2, 2])
        self.assertCountEqual(
            [name for share in shares for name in share], [f"in/{i}.obj" for i in range(7)]
        )
        self.assertEqual(self.share("8/9"), [])

    def test_each_shard_has_its_own_report(self) -> None:
        self.lamina(
            "batch", "in", *SMALL, "-o", "out/{name}.png", "--report=r.jsonl", "--shard=1/3"
        )
        self.assertEqual(len((self.folder / "r.1.jsonl").read_text().splitlines()), 2)

    def test_alone_or_in_a_job_script_auto_does_it_all(self) -> None:
        self.assertEqual(len(self.share("auto")), 7)
        self.assertEqual(len(self.share("auto", JOB_ID=5, PROCID=0, NTASKS=3)), 7)

    def test_srun_tasks(self) -> None:
        self.assertEqual(
            self.share("auto", JOB_ID=5, STEP_ID=0, PROCID=2, NTASKS=3), self.share("2/3")
        )

    def test_array_jobs_and_their_tasks(self) -> None:
        share = self.share(
            "auto",
            ARRAY_TASK_ID=3,
            ARRAY_TASK_COUNT=2,
            ARRAY_TASK_MIN=1,
            ARRAY_TASK_MAX=3,
            ARRAY_TASK_STEP=2,
        )
        self.assertEqual(share, self.share("1/2"))
        self.assertEqual(self.share("auto", PROCID=1, NTASKS=3), self.share("4/6"))
        self.environment["SLURM_ARRAY_TASK_MAX"] = "9"
        self.refuses(2, "gaps", "batch", "in", "-o", "out/{name}.png", "--shard=auto")
