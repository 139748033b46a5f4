"""Two hosts in a program whose locale has a decimal comma write what the command does in the C locale."""

import shutil
import unittest
from pathlib import Path

from outside import OutsideTest
from support import BUILD

HAS_GDAL = (BUILD / "lib/tarn/plugins/gis.so").exists()
GRID = "ncols 3\nnrows 2\nxllcorner 0.5\nyllcorner 0.5\ncellsize 2.5\n1.5 2.25 3.75\n4.5 5.125 6.5\n"

CONFIG = """seed: SEED
world: { cell: 2.5, size: [70, 33], origin: [-7.5, 12.5] }
nodes:
  real:  { use: REAL }
  land:  { use: perlin, wavelength: 123.5, amplitude: 4.05e1, gain: 0.6 }
  sum:   { use: combine, in: land, with: real }
  paint: { use: ramp, in: sum, range: [-1.5, 9.5] }
  trees: { use: scatter, in: sum, spacing: 7.5 }
export:
  - { use: heightmap, in: sum, path: height.png, range: [-99.5, 99.5] }
  - { use: mesh, in: sum, colour: paint, path: land.obj }
  - { use: mesh, in: sum, path: land.glb }
  - { use: instances, in: trees, path: trees.csv }
"""


@unittest.skipUnless(
    shutil.which("localedef") and Path("/usr/share/i18n/locales/de_DE").exists(), "needs locales"
)
class TwoHosts(OutsideTest):
    def test_a_decimal_comma_changes_no_byte(self):
        self.run_tool("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        self.config(GRID, "grid.asc")
        text = CONFIG.replace("REAL", "dem, path: grid.asc" if HAS_GDAL else "constant, value: 1.5")
        text += "  - { use: gis, in: sum, path: land.asc }\n" if HAS_GDAL else ""
        texts = {"first": text.replace("SEED", "1"), "second": text.replace("SEED", "2")}
        configs = [self.config(content, f"{name}-config.yaml") for name, content in texts.items()]

        printed = self.run_tool(
            BUILD / "tests/bin/two_hosts", *configs, LOCPATH=self.folder, LC_ALL="de_DE.UTF-8"
        )
        self.assertEqual(printed.split(), ["0,5"] * 4, "the program keeps its own locale")

        for (name, content), config in zip(texts.items(), configs):
            self.tarn("export", config, "--set", "land.gain=0.45", "-o", f"plain-{name}")
            expected = {path.name: path.read_bytes() for path in (self.folder / f"plain-{name}").iterdir()}
            self.assertLessEqual({"manifest.json", "land.obj", "trees.csv"}, set(expected))
            self.assertEqual(
                {path.name: path.read_bytes() for path in (self.folder / name).iterdir()}, expected
            )
            self.assertEqual(
                (self.folder / f"{name}.yaml").read_text(), content.replace("gain: 0.6", "gain: 0.45")
            )
        self.assertNotEqual(*((self.folder / name / "land.obj").read_bytes() for name in texts))
