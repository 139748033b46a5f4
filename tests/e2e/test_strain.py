"""Exports under strain: memory that runs out, folders that refuse, plugins that crash, long graphs.

TARN_ALLOCATION_TRIALS sets how many of an export's allocations are failed, each in a run of its own.
"""

import ctypes
import json
import os
import random
import shutil
import subprocess
import unittest

import numpy as np

from support import BUILD, SANITIZED, TARN, TarnTest
from test_export_runs import PROBES, contents, probes, visible

ALLOCATOR = BUILD / "tests" / "preload" / "failing_allocator.so"
TRIALS = int(os.environ.get("TARN_ALLOCATION_TRIALS", 80))
HAS_GPU_PATH = (BUILD / "lib" / "tarn" / "gpu.so").exists() and not SANITIZED

VARIED = """
world: {cell: 8, size: [33, 33]}
nodes:
  hills: {use: perlin, wavelength: 200, amplitude: 40, octaves: 2}
  drawn: {use: image, path: drawn.png, range: [0, 9]}
  both: {use: combine, in: hills, with: drawn}
  land: {use: thermal, in: both}
  cover: {use: splat, in: land}
  ground: {use: tin, in: land}
export:
  - {use: heightmap, in: land, path: height.png}
  - {use: heightmap, in: land, path: "tiles/{x}_{y}.r32", tile: 32}
  - {use: mesh, in: ground, path: ground.stl}
  - {use: unity, in: land, layers: cover}
"""


def without_privilege():
    """Makes a child obey permissions even if it is root's."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


@unittest.skipIf(SANITIZED, "the sanitizers have allocators of their own")
class FailedAllocations(TarnTest):
    def export_failing(self, number):
        """Export over an earlier export, with one allocation failing."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        shutil.copytree(self.folder / "earlier", self.folder / "out")
        return subprocess.run(
            [TARN, "export", "config.yaml", "-o", "out", "--threads", "1"],
            cwd=self.folder,
            env={**os.environ, "LD_PRELOAD": str(ALLOCATOR), "FAILING_ALLOCATION": str(number)},
            capture_output=True,
            text=True,
            timeout=60,
        )

    def test_a_run_either_makes_the_right_files_or_says_why_not_and_leaves_the_earlier_ones(self):
        self.tarn(
            "export", self.config(probes(["land"], (9, 9))), *PROBES, "--node", "land", "-o", "drawn.png"
        )
        earlier = contents(self.export(VARIED, "--seed", 9, out="earlier"))
        expected = contents(self.export(VARIED, out="expected"))
        count = int(self.export_failing(0).stderr.split()[-1])
        chance = random.Random(1)
        # Files take their names at the very end, so a quarter of the trials go there.
        numbers = chance.sample(range(1, count + 1), min(count, TRIALS))
        numbers += chance.sample(range(count - 100, count + 1), min(100, TRIALS // 3))
        failures = 0
        for number in numbers:
            done = self.export_failing(number)
            failures += done.returncode != 0
            with self.subTest(allocation=number, said=done.stderr):
                self.assertNotIn("crashed", done.stderr)
                self.assertTrue(visible(self.folder / "out") == (earlier if done.returncode else expected))
                if "cannot load the plugin" in done.stderr or done.returncode == 127:
                    continue  # the dynamic loader may give another cause, or end the process itself
                self.assertIn(done.returncode, (0, 1))
                self.assertRegex(done.stderr, "memory" if done.returncode else "^$")
        self.assertGreater(failures, len(numbers) / 2)


class UnwritableFolders(TarnTest):
    def test_a_folder_that_cannot_be_written_is_named_and_the_earlier_export_stays_whole(self):
        content = probes(["land", "last"], size=(20, 20))
        content["export"][1]["path"] = "maps/last.r32"
        out = self.export(content, *PROBES)
        earlier = contents(out)
        content["nodes"]["plane"]["gain"] = 2
        for folder, name in ((out, "'out'"), (out / "maps", "out/maps")):
            folder.chmod(0o555)
            if subprocess.run(["test", "-w", folder], preexec_fn=without_privilege).returncode == 0:
                self.skipTest("this process cannot give up writing everywhere")
            arguments = ["export", self.config(content), "-o", "out", *PROBES]
            done = self.tarn(*arguments, status=1, preexec_fn=without_privilege)
            folder.chmod(0o755)
            self.assertRegex(done.stderr, f"{name}.*Permission denied")
            self.assertTrue(contents(out) == earlier)


class Crashes(TarnTest):
    def crash(self, node, export, *arguments):
        content = {"world": {"size": 5}, "nodes": {"cliffs": node}, "export": [{"in": "cliffs", **export}]}
        arguments = ["-o", "out", "--plugins", BUILD / "tests" / "broken", *arguments]
        return self.tarn("export", self.config(content), *arguments, status=1).stderr

    def test_a_stack_overflow_names_the_plugin_and_the_node_on_any_thread(self):
        for callback, *arguments in [["prepare"], ["block"]] + [["block", "--gpu"]] * HAS_GPU_PATH:
            with self.subTest(callback, arguments=arguments):
                export = {"use": "heightmap", "path": "a.r32"}
                said = self.crash({"use": f"crashing.{callback}"}, export, *arguments)
                self.assertRegex(said, "crashed.*'cliffs'.*crashing.so")
                self.assertFalse((self.folder / "out" / "a.r32").exists())

    def test_so_does_a_crash_while_tidying_up(self):
        for node, export, name in (
            ({"use": "crashing.release"}, {"use": "heightmap", "path": "a.r32"}, "cliffs"),
            ({"use": "constant"}, {"use": "crashing.discard"}, "export"),
            ({"use": "constant"}, {"use": "crashing.end"}, "export"),
        ):
            with self.subTest(node=node, export=export):
                self.assertRegex(self.crash(node, export), f"crashed.*'{name}.*crashing.so")

    def test_the_next_lone_file_clears_away_what_a_crash_left(self):
        config = self.config({"world": {"size": 5}, "nodes": {"bad": {"use": "crashing.block"}}})
        arguments = [
            "export",
            config,
            "--plugins",
            BUILD / "tests" / "broken",
            "--node",
            "bad",
            "-o",
            "a.png",
        ]
        self.tarn(*arguments, status=1)
        self.tarn(*arguments, "--set", "bad.use=perlin")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.png", "config.yaml"])


class LongGraphs(TarnTest):
    def test_a_thousand_regional_nodes_each_add_their_halo(self):
        nodes = {
            f"n{i}": {"use": "probe.shift", "in": f"n{i - 1}", "radius": int(i % 10 == 0)}
            for i in range(1, 1001)
        }
        nodes["n0"] = {"use": "probe.plane"}
        y, x = np.mgrid[100:107, 100:109]
        made = self.field(nodes, *PROBES, "--block", 5, "--threads", 2, node="n1000", size=(9, 7))
        np.testing.assert_array_equal(made, x + 1000 * y)

    def test_a_thousand_exports_are_all_written(self):
        content = {
            "world": {"size": 3},
            "nodes": {f"n{i}": {"use": "constant", "value": i} for i in range(1000)},
        }
        content["export"] = [{"use": "heightmap", "in": f"n{i}", "path": f"{i}.r32"} for i in range(1000)]
        out = self.export(content)
        self.assertEqual(len(json.loads((out / "manifest.json").read_text())["files"]), 1000)
        for i in range(1000):
            self.assertEqual((out / f"{i}.r32").read_bytes(), np.full(9, i, "<f4").tobytes())
