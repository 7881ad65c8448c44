"""Builds the small project in consumer/ as someone else would."""

from pathlib import Path

from program import RED, ProgramTest, dicom_slice


class OutsideProjectTest(ProgramTest):
    def check_consumer(self, *settings: str) -> None:
        source = Path(__file__).parent / "consumer"
        self.execute("cmake", "-S", source, "-B", "consumer", "-G", "Ninja", *settings)
        self.execute("cmake", "--build", "consumer")
        self.write_card("card")
        self.execute("consumer/picture", "card.obj", "card.png")
        self.assertEqual(self.middle("card.png"), RED)
        # DICOM is read by a module, which the program has to find.
        self.write("ct.dcm", dicom_slice(1, 0, 200))
        self.execute("consumer/picture", "ct.dcm", "ct.png")
        self.assertEqual(self.middle("ct.png"), (200, 200, 200))
