"""Exports as a whole: threads, the manifest, the cache, shards, resuming, and runs that go wrong."""

import fcntl
import json
import os
import resource
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np

from support import BUILD, SANITIZED, TARN, TEST_PLUGINS, TarnTest

TILES = {
    "use": "heightmap",
    "in": "land",
    "path": "tiles/h_{x}_{y}.png",
    "tile": 65,
    "overlap": 1,
    "range": [-300, 300],
}
PROBES = ["--plugins", TEST_PLUGINS]


def eroded(exports=(TILES,), size=(193, 129), **world):
    return {
        "world": {"cell": 16, "size": list(size), **world},
        "nodes": {
            "hills": {"use": "perlin", "wavelength": 900, "amplitude": 200},
            "land": {"use": "erosion", "in": "hills"},
        },
        "export": list(exports),
    }


def probes(exports, size=(200, 150)):
    """Cheap nodes with a halo and a whole node; `land` is x + 5 + 1000 (y + 5)."""
    return {
        "world": {"cell": 1, "size": list(size)},
        "nodes": {
            "plane": {"use": "probe.plane"},
            "land": {"use": "probe.shift", "in": "plane", "radius": 5},
            "sum": {"use": "probe.total", "in": "land"},
            "last": {"use": "probe.shift", "in": "land", "radius": 1},
        },
        "export": [{"use": "heightmap", "in": name, "path": f"{name}.r32"} for name in exports],
    }


def raw_tiles(*paths):
    """Two tiles side by side for each path."""
    exports = [{"use": "heightmap", "in": "land", "path": path, "tile": 10, "overlap": 0} for path in paths]
    return {**probes([], size=(20, 10)), "export": exports}


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def visible(folder):
    return {path: data for path, data in contents(folder).items() if not path.startswith(".")}


def has_open(process, path):
    return any(
        os.path.realpath(link) == str(path.resolve()) for link in Path(f"/proc/{process}/fd").iterdir()
    )


class ExportTest(TarnTest):
    def spans(self, content, *arguments, out="out"):
        self.export(content, "--trace", "trace.json", *arguments, out=out)
        return json.loads((self.folder / "trace.json").read_text())["traceEvents"]

    def computed(self, content, *arguments, out="out"):
        """How many samples each node made; a build counts as one."""
        made = {}
        for span in self.spans(content, *arguments, out=out):
            if span["cat"] in ("node", "build"):
                samples = span["args"]["width"] * span["args"]["height"]
                made[span["name"]] = made.get(span["name"], 0) + max(samples, 1)
        return made


class Running(ExportTest):
    def test_blocks_overlap_on_different_threads(self):
        content = probes(["land"])
        content["nodes"]["plane"] = {"use": "constant"}
        content["nodes"]["land"]["meet"] = 2  # no block can finish until two have begun
        spans = self.spans(content, *PROBES, "--threads", 2, "--block", 64)
        first, second = sorted(
            (span for span in spans if span["name"] == "land" and span["cat"] == "node"),
            key=lambda span: span["ts"],
        )[:2]
        self.assertNotEqual(first["tid"], second["tid"])
        self.assertLessEqual(second["ts"], first["ts"] + first["dur"] + 1)

    def test_a_node_is_computed_once_for_all_its_exports(self):
        content = probes(["land"])
        content["export"] += [
            {**TILES, "range": [0, 2e5]},
            {"use": "heightmap", "in": "land", "path": "auto.png"},
        ]
        content["export"] += [{"use": "mesh", "in": "land", "path": "land.glb"}]
        made = self.computed(content, *PROBES, "--block", 48, "--threads", 3)
        self.assertLess(made["land"], 1.1 * 200 * 150)
        y, x = np.mgrid[5:155, 5:205]
        np.testing.assert_array_equal(
            np.fromfile(self.folder / "out/land.r32", "<f4"), (x + 1000 * y).ravel()
        )

    @unittest.skipUnless(shutil.which("xxhsum"), "needs xxhsum")
    def test_the_manifest_lists_every_file_with_its_size_place_and_hash(self):
        out = self.export(eroded(origin=[-160, 320]))
        files = json.loads((out / "manifest.json").read_text())["files"]
        self.assertEqual({entry["path"] for entry in files} | {"manifest.json"}, set(contents(out)))
        for entry in files:
            column, row = entry["tile"]
            self.assertEqual((entry["size"], entry["spacing"], entry["range"]), ([65, 65], 16, [-300, 300]))
            self.assertEqual(entry["origin"], [-160 + 1024 * column, 320 + 1024 * row])
            self.assertEqual(entry["bytes"], (out / entry["path"]).stat().st_size)
            self.assertEqual(
                entry["xxh128"],
                subprocess.check_output(["xxhsum", "-H2", out / entry["path"]], text=True).split()[0],
            )

    def test_a_window_outside_the_world_is_refused(self):
        done = self.tarn("export", self.config(eroded()), "--window", "190,0,10,10", status=2)
        self.assertIn("does not lie within the world's 193 x 129", done.stderr)

    @unittest.skipIf(SANITIZED, "the sanitizers load libraries of their own")
    def test_a_plain_export_loads_no_gl_or_gis_library(self):
        config = self.config({"world": {"size": [257, 257]}, "nodes": {"land": {"use": "perlin"}}})
        done = self.tarn(
            "export", config, "--node", "land", "-o", "a.png", env={**os.environ, "LD_DEBUG": "files"}
        )
        self.assertIn("perlin.so", done.stderr)
        self.assertNotRegex(done.stderr, "libE?GL|libglfw|libgdal|libX11|libOpenEXR|libassimp")

    @unittest.skipUnless((BUILD / "lib/tarn/gpu.so").exists(), "built without GL")
    def test_with_no_gpu_the_cpu_does_the_work_and_says_so(self):
        expected = contents(self.export(eroded()))
        no_driver = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": str(self.folder / "none.json")}
        done = self.tarn("export", "config.yaml", "-o", "again", "--gpu", env=no_driver)
        self.assertIn("the CPU does the work instead", done.stderr)
        self.assertEqual(contents(self.folder / "again"), expected)

    @unittest.skipIf(SANITIZED or not (BUILD / "lib/tarn/gpu.so").exists(), "needs a plain build with GL")
    def test_data_stays_on_the_gpu_between_nodes_and_cpu_nodes_mix_in(self):
        content = eroded([{"use": "heightmap", "in": "steps", "path": "a.r32"}], size=(70, 50))
        content["nodes"]["rained"] = {"use": "droplets", "in": "land"}
        content["nodes"]["steps"] = {"use": "terrace", "in": "rained"}
        spans = self.spans(content, "--gpu", out="gpu")
        by_kind = {
            kind: {span["name"] for span in spans if span["cat"] == kind}
            for kind in ("gpu", "node", "download")
        }
        self.assertEqual(
            by_kind, {"gpu": {"hills", "land", "steps"}, "node": {"rained"}, "download": {"land", "steps"}}
        )
        self.assertEqual(contents(self.folder / "gpu"), contents(self.export(content)))

    @unittest.skipIf(SANITIZED or not (BUILD / "lib/tarn/gpu.so").exists(), "needs a plain build with GL")
    def test_a_block_larger_than_the_staging_ring_reaches_the_gpu_whole(self):
        nodes = {"hills": {"use": "diamond-square"}, "land": {"use": "terrace", "in": "hills"}}
        on_gpu = self.field(nodes, "--gpu", "--block", 4096, size=(2300, 2100))
        self.assertTrue(on_gpu.tobytes() == self.field(nodes, size=(2300, 2100)).tobytes())


class Memory(ExportTest):
    @unittest.skipIf(SANITIZED, "the sanitizers take memory of their own")
    def test_an_export_larger_than_its_address_space_streams(self):
        content = {"world": {"size": [6000, 6000]}, "nodes": {"land": {"use": "perlin", "octaves": 1}}}
        content["export"] = [{"use": "heightmap", "in": "land", "path": "land.r16"}]
        cap = 120 << 20  # the heights take 144 MB
        self.tarn(
            "export",
            self.config(content),
            "-o",
            "out",
            "--memory",
            "32M",
            "--threads",
            2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
            env={**os.environ, "MALLOC_ARENA_MAX": "1"},
        )
        self.assertEqual((self.folder / "out/land.r16").stat().st_size, 2 * 6000 * 6000)

    def test_a_graph_that_cannot_fit_is_refused_by_name_before_any_work(self):
        content = probes(["last"])
        content["nodes"]["last"]["radius"] = 9000
        for command in (["export", "-o", "out"], ["explain"]):
            done = self.tarn(*command, self.config(content), *PROBES, "--memory", "64M", status=1)
            self.assertRegex(
                done.stderr, r"(land|last).*needs about [\d.]+ GB of memory, and the budget is 64 MB"
            )
        self.assertFalse((self.folder / "out").exists())

    def test_a_whole_node_that_cannot_fit_is_told_to_be_coarser_if_it_can(self):
        content = probes(["sum"], size=(9000, 9000))
        content["nodes"]["wet"] = {"use": "lakes", "in": "plane", "resolution": 4}
        for name, can in (("wet", True), ("sum", False)):
            content["export"][0]["in"] = name
            done = self.tarn("explain", self.config(content), *PROBES, "--memory", "4M", status=1)
            self.assertIn("raise --memory", done.stderr)
            self.assertEqual(f"give '{name}' a coarser `resolution`" in done.stderr, can)


class Cache(ExportTest):
    CACHED = [*PROBES, "--cache", "cache", "--block", 128]

    def test_a_limit_without_a_cache_is_refused(self):
        done = self.tarn("export", self.config(eroded()), "--cache-limit", "1G", status=2)
        self.assertIn("add --cache DIR", done.stderr)

    def test_only_what_is_downstream_of_a_change_is_computed_again(self):
        content = probes(["last", "sum"], size=(256, 256))
        self.assertIn("plane", self.computed(content, *self.CACHED, out="cold"))
        self.assertLessEqual(
            set(self.computed(content, *self.CACHED, out="warm")), {"sum"}
        )  # a cheap point node
        self.assertEqual(contents(self.folder / "warm"), contents(self.folder / "cold"))
        content["nodes"]["last"]["radius"] = 3
        self.assertLess(self.computed(content, *self.CACHED, out="edited")["land"], 256 * 256 / 16)
        self.assertEqual(contents(self.folder / "edited"), contents(self.export(content, *PROBES)))

    def test_damaged_entries_are_computed_again(self):
        content = probes(["last", "sum"])
        expected = contents(self.export(content, *self.CACHED))
        entries = sorted((self.folder / "cache").rglob("*.tarn"))
        self.assertGreater(len(entries), 4)
        for index, entry in enumerate(entries):
            data = bytearray(entry.read_bytes())
            data[-20] ^= 1
            entry.write_bytes(data if index % 2 else data[: len(data) // 2])
        done = self.tarn("export", "config.yaml", "-o", "again", *self.CACHED)
        self.assertIn("damaged", done.stderr)
        self.assertEqual(contents(self.folder / "again"), expected)

    def test_a_changed_file_is_never_served_stale(self):
        nodes = {"land": {"use": "probe.shift", "in": "source", "radius": 0}}
        for level in (1, 2):
            nodes["source"] = self.image(np.full((49, 65), level))
            os.utime(self.folder / "source.r32", (1e9, 1e9))
            np.testing.assert_array_equal(self.field(nodes, *self.CACHED), level)

    def test_a_changed_plugin_is_never_served_stale(self):
        shutil.copy(TEST_PLUGINS / "probe.so", self.folder)
        arguments = ["--plugins", self.folder, "--cache", "cache"]
        self.export(probes(["land"]), *arguments)
        self.assertNotIn("land", self.computed(probes(["land"]), *arguments))
        with open(self.folder / "probe.so", "ab") as plugin:
            plugin.write(b"rebuilt")
        self.assertIn("land", self.computed(probes(["land"]), *arguments))

    def test_the_cache_keeps_to_its_limit_and_spares_other_files(self):
        (self.folder / "cache").mkdir()
        (self.folder / "cache/notes.tarn").write_text("mine")
        self.export(probes(["last"], size=(512, 512)), *self.CACHED, "--cache-limit", "1M")
        self.assertTrue(1 << 18 < sum(map(len, contents(self.folder / "cache").values())) <= 1 << 20)
        self.assertEqual((self.folder / "cache/notes.tarn").read_text(), "mine")

    def test_processes_share_a_cache_and_build_a_whole_node_once(self):
        expected = contents(self.export(probes(["last", "sum"]), *PROBES))
        command = [str(word) for word in (TARN, "export", "config.yaml", *self.CACHED)]
        runs = [
            subprocess.Popen(
                [*command, "-o", f"out{i}", "--trace", f"{i}.json"],
                cwd=self.folder,
                stdout=subprocess.DEVNULL,
            )
            for i in range(4)
        ]
        self.assertEqual([run.wait() for run in runs], [0] * 4)
        self.assertEqual([contents(self.folder / f"out{i}") for i in range(4)], [expected] * 4)
        self.assertEqual(sum((self.folder / f"{i}.json").read_text().count('"build"') for i in range(4)), 1)

    @unittest.skipIf(SANITIZED or not (BUILD / "lib/tarn/gpu.so").exists(), "needs a plain build with GL")
    def test_a_run_that_waits_for_another_ones_build_holds_up_none_of_its_own(self):
        content = probes(["sum", "twice"], size=(9, 9))
        content["nodes"]["twice"] = {"use": "probe.total", "in": "last"}
        self.export(content, *self.CACHED)
        wholes = [entry.parent for entry in (self.folder / "cache").rglob("built.tarn")]
        command = [TARN, "export", "config.yaml", *self.CACHED, "--gpu", "--threads", 1]
        for theirs, other in (wholes, wholes[::-1]):
            for entry in (self.folder / "cache").rglob("*.tarn"):
                entry.unlink()
            claim = os.open(theirs, os.O_RDONLY)
            fcntl.flock(claim, fcntl.LOCK_EX)
            with subprocess.Popen(map(str, command), cwd=self.folder, stdout=subprocess.DEVNULL) as run:
                while run.poll() is None and not has_open(run.pid, theirs):
                    time.sleep(0.01)
                free = subprocess.run(["flock", "--timeout", "5", other, "true"]).returncode == 0
                os.close(claim)
            self.assertEqual((free, run.returncode), (True, 0))


class Shards(ExportTest):
    def test_shards_make_the_bytes_of_one_process_and_the_last_writes_the_manifest(self):
        expected = contents(self.export(eroded(), out="single"))
        for shard in (3, 0, 2):
            self.assertNotIn("manifest.json", contents(self.export(eroded(), "--shard", f"{shard}/4")))
        self.assertLess(len(visible(self.folder / "out")), 6)
        self.assertEqual(contents(self.export(eroded(), "--shard", "1/4")), expected)

    def test_a_shard_says_how_many_tiles_of_its_own_job_are_present(self):
        command = ["export", self.config(eroded()), "-o", "out", "--shard"]
        self.assertIn("2 of this job's 6 tiles", self.tarn(*command, "2/3").stderr)
        self.assertIn("4 of this job's 6 tiles", self.tarn(*command, "0/3").stderr)
        self.assertEqual(self.tarn(*command, "1/3").stderr, "")
        self.assertIn("3 of this job's 6 tiles", self.tarn(*command, "0/2", "--seed", 1).stderr)
        self.assertIn("3 of this job's 6 tiles", self.tarn(*command, "1/2", "--seed", 2).stderr)
        self.assertNotIn("manifest.json", contents(self.folder / "out"))

    def test_tiles_left_over_from_an_earlier_export_are_kept_with_a_warning(self):
        config = self.config(raw_tiles("{x}_{y}.r32"))
        for out, shards in (("single", ["0/1"]), ("sharded", ["0/2", "1/2"])):
            command = ["export", config, *PROBES, "-o", out]
            self.tarn(*command, "--set", "heightmap.tile=5")  # 4 x 2 tiles, and then 2 x 1
            said = [self.tarn(*command, "--shard", shard).stderr for shard in shards]
            self.assertIn("still holds 6 files of an earlier export", said[-1])
            self.assertEqual(len(list((self.folder / out).glob("*.r32"))), 8)
            self.assertEqual(self.tarn(*command, "--set", "plane.gain=2").stderr, "")

    def test_there_may_be_more_shards_than_tiles(self):
        expected = contents(self.export(eroded(size=(100, 40)), out="single"))
        for shard in range(5):
            out = self.export(eroded(size=(100, 40)), "--shard", f"{shard}/5")
        self.assertEqual(contents(out), expected)

    def test_a_tile_that_another_export_has_replaced_is_not_taken_for_done(self):
        content = raw_tiles("{x}_{y}.r32")
        self.export(content, *PROBES, "--shard", "0/2")
        self.export(content, *PROBES, "--shard", "0/2", "--set", "plane.gain=2")
        self.assertNotIn("manifest.json", contents(self.export(content, *PROBES, "--shard", "1/2")))
        out = self.export(content, *PROBES, "--shard", "0/2")
        self.assertEqual(contents(out), contents(self.export(content, *PROBES, out="single")))

    def test_shards_that_write_one_path_get_no_manifest(self):
        content = raw_tiles("{x}_{y}_0.r32", "1_{x}_{y}.r32")  # tile 1, 0 of one, and 0, 0 of the other
        self.export(content, *PROBES, "--shard", "0/2")
        done = self.tarn("export", "config.yaml", *PROBES, "-o", "out", "--shard", "1/2", status=2)
        self.assertIn("'1_0_0.r32', and so would export.", done.stderr)
        self.assertNotIn("manifest.json", contents(self.folder / "out"))

    @unittest.skipUnless(shutil.which("mpirun"), "needs Open MPI")
    def test_mpirun_makes_the_bytes_of_one_process(self):
        expected = contents(self.export(eroded(), out="single"))
        launch = [
            "mpirun",
            "-n",
            "4",
            "--oversubscribe",
            "--host",
            "localhost:4",
            "--mca",
            "oob_tcp_if_include",
            "lo",
            "--mca",
            "plm",
            "isolated",
        ]
        launch += ["--allow-run-as-root"] if os.geteuid() == 0 else []
        command = [*launch, TARN, "export", "config.yaml", "-o", "out", "--shard", "auto"]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, stdin=subprocess.DEVNULL
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(contents(self.folder / "out"), expected)

    def test_what_cannot_be_sharded_says_what_to_change(self):
        one_file = {"use": "heightmap", "in": "land", "path": "land.r32"}
        no_range = {name: value for name, value in TILES.items() if name != "range"}
        for export, advice in ((one_file, "`tile`"), (no_range, "range")):
            self.assertIn(
                advice, self.tarn("export", self.config(eroded([export])), "--shard", "0/2", status=2).stderr
            )


class Interrupted(ExportTest):
    def interrupt(self, content, how):
        """Stop an export once it has finished a tile; returns its exit status."""
        command = [TARN, "export", self.config(content), "-o", "out", "--threads", "1", "--block", "64"]
        with subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        ) as run:
            while run.poll() is None and not any((self.folder / "out").glob(".tarn-work/*.made")):
                time.sleep(0.001)
            run.send_signal(how)
        return run.returncode

    def test_a_killed_run_resumes_to_the_same_bytes(self):
        content = eroded(size=(385, 321))
        expected = contents(self.export(content, out="single"))
        self.assertEqual(self.interrupt(content, signal.SIGKILL), -signal.SIGKILL)
        left = visible(self.folder / "out")
        self.assertEqual(left, {path: expected[path] for path in left})
        self.assertNotIn("manifest.json", left)
        written = [
            span
            for span in self.spans(content, "--resume")
            if span["cat"] == "write" and span["args"]["height"] > 1
        ]
        self.assertTrue(0 < len(written) < 30)
        self.assertEqual(contents(self.folder / "out"), expected)

    def test_resuming_remakes_just_the_tiles_that_are_missing_damaged_or_of_another_config(self):
        out = self.export(eroded())
        expected = contents(out)
        (out / "tiles/h_0_0.png").unlink()
        (out / "tiles/h_2_1.png").write_bytes(expected["tiles/h_2_1.png"][::-1])
        done = self.tarn("export", "config.yaml", "-o", "out", "--resume")
        self.assertEqual(done.stdout.count(".png"), 2)
        self.assertIn("kept 4 of 6 tiles", done.stderr)
        self.assertEqual(contents(out), expected)
        self.assertEqual(
            self.tarn("export", "config.yaml", "-o", "out", "--resume", "--seed", 5).stdout.count(".png"), 6
        )

    def test_resuming_lets_no_new_export_land_on_a_finished_tile(self):
        content = raw_tiles("{x}_{y}.r32")
        earlier = contents(self.export(content, *PROBES))
        content["export"].append({"use": "heightmap", "in": "last", "path": "1_0.r32"})
        done = self.tarn("export", self.config(content), "-o", "out", *PROBES, "--resume", status=2)
        self.assertIn("'1_0.r32', and so would export.", done.stderr)
        self.assertEqual(visible(self.folder / "out"), earlier)

    def test_a_resumed_run_that_is_refused_keeps_the_unfinished_work(self):
        content = eroded(size=(385, 321))
        self.interrupt(content, signal.SIGKILL)
        left = contents(self.folder / "out")
        self.tarn("export", "config.yaml", "-o", "out", "--resume", "--seed", 7, "--memory", "1M", status=1)
        self.assertEqual(set(contents(self.folder / "out")), set(left))

    def test_an_interrupted_run_leaves_the_earlier_export_whole(self):
        content = eroded(size=(385, 321))
        earlier = contents(self.export(content, "--seed", 9))
        for how, status in ((signal.SIGINT, 1), (signal.SIGKILL, -signal.SIGKILL)):
            self.assertEqual(self.interrupt(content, how), status)
            self.assertEqual(visible(self.folder / "out"), earlier)
            shutil.rmtree(self.folder / "out/.tarn-work")

    def test_a_full_disk_leaves_the_earlier_export_whole(self):
        earlier = contents(self.export(probes(["land", "last"], size=(20, 20)), *PROBES))
        done = self.tarn(
            "export",
            self.config(probes(["land", "last"])),
            "-o",
            "out",
            *PROBES,
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (70000, 70000)),
        )
        self.assertRegex(done.stderr, r"cannot write 'out/la..\.r32': File too large")
        self.assertEqual(contents(self.folder / "out"), earlier)

    def test_a_nan_is_named_and_not_exported(self):
        content = probes(["land", "holed"])
        content["nodes"]["holed"] = {"use": "probe.hole", "in": "land"}
        done = self.tarn("export", self.config(content), "-o", "out", *PROBES, status=1)
        self.assertIn("NaN or an infinity in 'holed', 3 m east and 2 m south", done.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_a_folder_that_cannot_be_made_is_named(self):
        (self.folder / "file").write_text("mine")
        done = self.tarn("export", self.config(eroded()), "-o", "file/out", status=1)
        self.assertIn("cannot write in the folder 'file/out'", done.stderr)

    def test_an_output_cannot_land_on_an_input_the_manifest_or_another_output(self):
        content = {"nodes": {"land": self.image(np.ones((130, 130)))}}
        original = (self.folder / "source.r32").read_bytes()
        for exports, words in (
            ([{"path": "source.r32"}], "would replace a file that this config reads"),
            ([{"path": "a_{x}_{y}.r32", "tile": 65}, {"path": "a_1_0.r32"}], "and so would export."),
            ([{"path": "a.r32"}, {"path": "a.r32/b.r32"}], "and so would export."),
        ):
            content["export"] = [{"use": "heightmap", "in": "land", **export} for export in exports]
            self.assertIn(words, self.tarn("export", self.config(content), "-o", ".", status=2).stderr)
        self.assertEqual((self.folder / "source.r32").read_bytes(), original)
