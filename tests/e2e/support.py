"""What the end-to-end tests share: a scratch folder, and ways to run tarn in it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TARN_BUILD", SOURCE / "build")).resolve()
TARN = BUILD / "bin" / "tarn"
TEST_PLUGINS = BUILD / "tests" / "plugins"
SANITIZED = bool(os.environ.get("TARN_SANITIZE"))
DATA = Path(os.environ.get("TARN_TEST_DATA", SOURCE.parent / "shared" / "data"))

needs_data = unittest.skipUnless(DATA.is_dir(), "set TARN_TEST_DATA to the public test files")


class TarnTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def tarn(self, *arguments, status=0, **options):
        """Run tarn in the scratch folder and check its exit status."""
        command = [str(word) for word in (TARN, *arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def config(self, content, name="config.yaml"):
        """Write YAML text, or a dict, as a config."""
        path = self.folder / name
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        return path

    def export(self, content, *arguments, out="out"):
        """Export a config and return the output folder."""
        self.tarn("export", self.config(content), "-o", out, *arguments)
        return self.folder / out

    def field(self, nodes, *arguments, node="land", size=(65, 49), cell=1, origin=(0, 0), seed=1):
        """One output as an array of [row, column], or of [row, column, channel]."""
        world = {"cell": cell, "size": list(size), "origin": list(origin)}
        config = self.config({"seed": seed, "world": world, "nodes": nodes})
        self.tarn("export", config, "--node", node, "-o", "field.r32", *arguments)
        values = np.fromfile(self.folder / "field.r32", "<f4").reshape(size[1], size[0], -1)
        return values[:, :, 0] if values.shape[2] == 1 else values

    def image(self, heights, name="source.r32"):
        """An `image` node that holds this array, one sample to a cell from (0, 0)."""
        heights = np.asarray(heights, "<f4")
        heights.tofile(self.folder / name)
        return {"use": "image", "path": name, "size": [heights.shape[1], heights.shape[0]]}
