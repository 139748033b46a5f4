"""Exports many outputs of one graph in a single run, for tests that try every mode of a node."""

import numpy as np

from support import TarnTest


class ManyFieldsTest(TarnTest):
    maxDiff = None

    def fields(self, nodes, *arguments, names=None, size=(97, 70), cell=1, origin=(0, 0), seed=1):
        """A dict of [row, column] arrays, for the named outputs or for every node."""
        names = list(names or nodes)
        exports = [{"use": "heightmap", "in": name, "path": f"{name}.r32"} for name in names]
        world = {"cell": cell, "size": list(size), "origin": list(origin)}
        config = self.config({"seed": seed, "world": world, "nodes": nodes, "export": exports})
        self.messages = self.tarn("export", config, "-o", "out", *arguments).stderr
        paths = {name: self.folder / "out" / f"{name}.r32" for name in names}
        return {name: np.fromfile(path, "<f4").reshape(size[::-1]) for name, path in paths.items()}

    def assert_same_bytes(self, first, second):
        self.assertEqual([name for name in first if first[name].tobytes() != second[name].tobytes()], [])

    def assert_gpu_agrees(self, nodes, **options):
        on_gpu = self.fields(nodes, "--gpu", **options)
        if "CPU" in self.messages:
            self.skipTest(self.messages)
        self.assert_same_bytes(on_gpu, self.fields(nodes, **options))

    def refusal(self, nodes):
        """The message for a config that must be refused."""
        config = self.config({"world": {"cell": 1, "size": [9, 9]}, "nodes": nodes})
        return self.tarn("export", config, "--node", "land", "-o", "land.r32", status=2).stderr
