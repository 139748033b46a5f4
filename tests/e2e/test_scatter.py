"""`scatter` and the `instances` exporter."""

import csv
import json
import unittest

import numpy as np

from meshes import Glb, gltf_faults, needs_validator
from support import TEST_PLUGINS, TarnTest

FLAT = {"use": "constant", "value": 0}
HILLS = {"use": "perlin", "wavelength": 90, "amplitude": 30, "octaves": 3}
SAPLING = {"use": "plant", "texture_size": 16, "branches": 0.1, "leaves": 0.2}


def turn(quaternions, vector):
    axes, w = quaternions[:, :3], quaternions[:, 3:]
    return vector + 2 * np.cross(axes, np.cross(axes, vector) + w * np.array(vector))


class Placements:
    def __init__(self, *paths):
        self.rows = [row for path in paths for row in list(csv.reader(path.read_text().splitlines()))[1:]]
        self.species = np.array([row[0] for row in self.rows])
        numbers = np.array([row[1:] for row in self.rows], float).reshape(-1, 9)
        self.x, self.y, self.z = numbers[:, :3].T
        self.rotation, self.scale, self.wind = numbers[:, 3:7], numbers[:, 7], numbers[:, 8]


class ScatterTest(TarnTest):
    def scene(self, land=FLAT, exports=({},), size=201, cell=1, origin=(0, 0), nodes=None, **scatter):
        return {
            "world": {"cell": cell, "size": [size, size], "origin": list(origin)},
            "nodes": {"land": land, "trees": {"use": "scatter", "in": "land", **scatter}, **(nodes or {})},
            "export": [{"use": "instances", "in": "trees", **entry} for entry in exports],
        }

    def place(self, *arguments, **scene):
        return Placements(self.export(self.scene(**scene), *arguments) / "instances.csv")

    def eastward(self, profile, name="source.r32"):
        """A field that depends on metres east alone, and goes on a little beyond the world."""
        return self.image(np.tile(profile(np.arange(210.0)), (210, 1)), name)


class Scatter(ScatterTest):
    def test_plants_keep_their_spacing_and_fill_the_ground(self):
        trees = self.place(spacing=5)
        apart = np.hypot(trees.x - trees.x[:, None], trees.z - trees.z[:, None])
        np.fill_diagonal(apart, np.inf)
        self.assertGreater(apart.min(), 5 - 0.007)
        # Throwing darts until none fits gives 0.70, and keeping only the unrivalled 0.32.
        self.assertTrue(0.38 < len(trees.x) * 5**2 / 200**2 < 0.7)

    def test_plants_form_no_rows(self):
        trees = self.place(spacing=1)
        for east, south in [(1, 0), (0, 1), (1, 1), (2, 0)]:
            alignment = abs(np.exp(2j * np.pi * (east * trees.x + south * trees.z)).mean())
            self.assertLess(alignment, 0.03)

    def test_tiles_hold_each_plant_exactly_once(self):
        for origin in [(-100, -70), (9_000_000, -5_000_000)]:
            exports = [{}, {"path": "{x}_{y}.csv", "tile": 37}]
            scene = self.scene(HILLS, exports, size=150, origin=origin, spacing=1.3, resolution=4)
            out = self.export(scene, out=f"at{origin[0]}")
            whole = Placements(out / "instances.csv")
            self.assertGreater(len(whole.rows), 2000)
            self.assertEqual(sorted(Placements(*out.glob("?_?.csv")).rows), sorted(whole.rows))

    def test_every_level_has_the_same_plants(self):
        nodes = {f"level{n}": {"use": "coarsened", "in": "trees", "level": n} for n in (1, 2, 5)}
        exports = [{"in": name, "path": f"{name}.csv"} for name in ("trees", *nodes)]
        scene = self.scene(HILLS, exports, size=97, origin=(-64, 32), nodes=nodes, spacing=2, resolution=4)
        out = self.export(scene, "--plugins", TEST_PLUGINS)
        finest = Placements(out / "trees.csv")
        self.assertGreater(len(finest.rows), 300)
        for name in nodes:
            coarse = Placements(out / f"{name}.csv")
            self.assertEqual(
                [row[:2] + row[3:] for row in coarse.rows], [row[:2] + row[3:] for row in finest.rows]
            )
            np.testing.assert_allclose(coarse.y, finest.y, atol=1.5)

    def test_a_coarse_resolution_still_stands_plants_on_the_finest_ground(self):
        trees = self.place(land=self.eastward(lambda x: 3 * np.sin(x / 3)), resolution=16)
        ground = np.interp(trees.x, np.arange(210), 3 * np.sin(np.arange(210) / 3))
        np.testing.assert_allclose(trees.y, ground, atol=0.003)

    def test_density_follows_its_map(self):
        thinning = self.eastward(lambda x: np.select([x < 66, x < 133], [0, 0.25], 1))
        trees = self.place(spacing=1, density="map", nodes={"map": thinning})
        none, quarter, full = (np.sum((trees.x > west) & (trees.x < west + 60)) for west in (0, 70, 136))
        self.assertEqual(none, 0)
        self.assertAlmostEqual(quarter / full, 0.25, delta=0.025)

    def test_height_slope_and_water_bound_the_plants(self):
        bowl = self.eastward(lambda x: x * x / 400)  # its slope is x / 200
        for limits, west, east in [
            ({"height": [4, 25]}, 40, 100),
            (
                {"slope": [10, 30], "slope_fade": 0},
                200 * np.tan(np.radians(10)),
                200 * np.tan(np.radians(30)),
            ),
            ({"water": "land", "water_limit": 9}, 0, 60),
        ]:
            trees = self.place(land=bowl, spacing=2, **limits)
            np.testing.assert_allclose([trees.x.min(), trees.x.max()], [west, east], atol=0.7)

    def test_plants_thin_and_shrink_toward_the_tree_line(self):
        trees = self.place(land=self.eastward(lambda x: x / 2), spacing=1, height=[0, 100], height_fade=50)
        low, high = trees.x < 50, trees.x > 150
        self.assertAlmostEqual(high.sum() / low.sum(), 0.25, delta=0.03)
        self.assertLess(trees.scale[high].mean(), trees.scale[low].mean() - 0.08)

    def test_the_cover_map_tells_how_many_plants_stand(self):
        limits = {"density": 0.8, "height": [-9, 12], "height_fade": 15, "slope": [0, 25], "slope_fade": 10}
        scene = self.scene(HILLS, spacing=0.7, resolution=2, **limits)
        scene["export"].append({"use": "heightmap", "in": "trees.cover", "path": "cover.r32"})
        out = self.export(scene)
        cover, trees = np.fromfile(out / "cover.r32", "<f4").reshape(201, 201), Placements(
            out / "instances.csv"
        )
        counts = np.histogram2d(trees.z, trees.x, 10, [[0, 200], [0, 200]])[0]
        expected = cover[:200, :200].reshape(10, 20, 10, 20).sum(axis=(1, 3)) * 0.44 / 0.7**2
        self.assertGreater(np.corrcoef(counts.ravel(), expected.ravel())[0, 1], 0.97)
        self.assertAlmostEqual(counts.sum() / expected.sum(), 1, delta=0.06)

    def test_species_follow_their_shares(self):
        species = {"fir": {"share": 3}, 'oak, "old"': {"share": "east"}}
        trees = self.place(spacing=1.5, species=species, nodes={"east": self.eastward(lambda x: x > 100)})
        self.assertEqual(set(trees.species[trees.x < 100]), {"fir"})
        self.assertAlmostEqual(np.mean(trees.species[trees.x > 101] == 'oak, "old"'), 0.25, delta=0.03)

    def test_scale_lean_and_wind_span_their_ranges(self):
        trees = self.place(spacing=2, scale=[0.5, 2], wind=[0.2, 0.4], lean=10)
        lean = np.degrees(np.arccos(np.minimum(turn(trees.rotation, [0, 1, 0])[:, 1], 1)))
        for values, low, high in [(trees.scale, 0.5, 2), (trees.wind, 0.2, 0.4), (lean, 0, 10)]:
            np.testing.assert_allclose([values.min(), values.max()], [low, high], atol=0.05 * (high - low))

    def test_rotation_is_clockwise_and_align_follows_the_ground(self):
        turned = self.place(rotation=90, lean=0)
        np.testing.assert_allclose(turn(turned.rotation, [0, 0, -1]) - [1, 0, 0], 0, atol=1e-4)
        aligned = self.place(land=self.eastward(lambda x: x / 2), align=1, lean=0)
        np.testing.assert_allclose(
            turn(aligned.rotation, [0, 1, 0]) - np.array([-1, 2, 0]) / 5**0.5, 0, atol=1e-4
        )

    def test_a_rotation_may_pass_through_north(self):
        facing = turn(self.place(rotation=[350, 10], lean=0).rotation, [0, 0, -1])
        bearings = np.degrees(np.arctan2(facing[:, 0], -facing[:, 2]))
        np.testing.assert_allclose([bearings.min(), bearings.max()], [-10, 10], atol=0.2)

    def test_a_fade_wider_than_its_range_spares_the_plants_at_the_bottom(self):
        everywhere = self.place().rows
        self.assertGreater(len(everywhere), 900)
        self.assertEqual(self.place(slope=[0, 3]).rows, everywhere)
        self.assertEqual(self.place(height=[0, 10], height_fade=50).rows, everywhere)

    def test_a_reversed_or_empty_range_is_refused(self):
        for limits, mend in [
            ({"height": [900, 100]}, "did you mean [100, 900]"),
            ({"scale": [2, 1]}, "did you mean [1, 2]"),
            ({"wind": [3, 0]}, "did you mean [0, 3]"),
            ({"rotation": [360, 0]}, "did you mean [0, 360]"),
            ({"slope": 30}, "write [low, high], as in slope: ["),
            ({"height": -5}, "write [low, high], as in height: ["),
        ]:
            self.assertIn(mend, self.tarn("explain", self.config(self.scene(**limits)), status=2).stderr)


class Instances(ScatterTest):
    def forest(self, *exports):
        plants = ["fir", {"plant": "tree", "species": "oak"}]
        entries = [{}] + [{"plants": plants, **entry} for entry in exports]
        nodes = {"fir": SAPLING, "tree": {**SAPLING, "kind": "broadleaf"}}
        out = self.export(self.scene(HILLS, entries, size=60, species={"oak": {}, "fir": {}}, nodes=nodes))
        return out, Placements(out / "instances.csv")

    def test_both_forms_of_gltf_hold_the_csv_placements(self):
        out, trees = self.forest({"path": "gpu.glb"}, {"path": "plain.glb", "instancing": False})
        gpu, plain = Glb(out / "gpu.glb"), Glb(out / "plain.glb")
        self.assertEqual(gpu.json["extensionsRequired"], ["EXT_mesh_gpu_instancing"])
        self.assertNotIn("extensionsRequired", plain.json)
        table = np.column_stack([trees.x, trees.y, trees.z, trees.rotation] + 3 * [trees.scale])
        for species, model in [("oak", "tree"), ("fir", "fir")]:
            (node,) = (node for node in gpu.json["nodes"] if node["name"] == species)
            self.assertEqual(gpu.json["meshes"][node["mesh"]]["name"], model)
            attributes = node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]
            columns = [gpu.accessor(attributes[name]) for name in ("TRANSLATION", "ROTATION", "SCALE")]
            np.testing.assert_allclose(np.hstack(columns), table[trees.species == species], atol=6e-4)

            (group,) = (node for node in plain.json["nodes"] if node.get("name") == species)
            children = [plain.json["nodes"][index] for index in group["children"]]
            self.assertEqual({plain.json["meshes"][child["mesh"]]["name"] for child in children}, {model})
            rows = [child["translation"] + child["rotation"] + child["scale"] for child in children]
            np.testing.assert_allclose(rows, table[trees.species == species], atol=6e-4)

    @needs_validator
    def test_gltf_is_valid_with_and_without_plants(self):
        out, _ = self.forest(
            {"path": "a.glb"}, {"path": "b.glb", "instancing": False}, {"path": "c.glb", "plants": []}
        )
        bare = self.export(self.scene(exports=[{"path": "d.glb"}], density=0), out="bare")
        self.assertEqual(gltf_faults([*out.glob("*.glb"), bare / "d.glb"]), 4 * [[]])

    def test_overlapping_tiles_hold_each_plant_once_on_the_ground_of_the_same_mesh_tile(self):
        tiled = {"path": "{x}_{y}.csv", "tile": 33, "overlap": 1}
        scene = self.scene(HILLS, [{}, tiled], size=97, cell=2, origin=(-64, 10), spacing=0.7)
        scene["export"].append({"use": "mesh", "in": "land", "path": "{x}_{y}.glb", "tile": 33})
        out = self.export(scene)
        self.assertEqual(
            {path.stem for path in out.glob("?_?.csv")}, {path.stem for path in out.glob("*.glb")}
        )
        self.assertEqual(
            sorted(Placements(*out.glob("?_?.csv")).rows), sorted(Placements(out / "instances.csv").rows)
        )
        for x, y in np.ndindex(3, 3):
            trees = Placements(out / f"{x}_{y}.csv")
            for metres in (trees.x + 64 - 64 * x, trees.z - 10 - 64 * y):
                self.assertTrue(0 <= metres.min() < 0.2 and 63.8 < metres.max() <= 64)

    def test_gltf_has_the_origin_of_a_mesh_and_the_manifest_gives_it(self):
        for chosen, expected in (({}, [500000, 5000000]), ({"origin": [499990, 4999000]}, [499990, 4999000])):
            exports = [{}, {"path": "trees.glb", **chosen}, {"path": "moved.csv", "origin": expected}]
            scene = self.scene(exports=exports, size=33, origin=(500000, 5000000))
            scene["export"].append({"use": "mesh", "in": "land", "path": "land.glb", **chosen})
            out = self.export(scene)
            files = json.loads((out / "manifest.json").read_text())["files"]
            self.assertEqual([entry["mesh_origin"] for entry in files], [[0, 0]] + 3 * [expected])
            world, moved = Placements(out / "instances.csv"), Placements(out / "moved.csv")
            wanted = np.column_stack([world.x, world.z]) - expected
            places = [node["translation"][::2] for node in Glb(out / "trees.glb").json["nodes"][:-1]]
            np.testing.assert_allclose(places, wanted, atol=1e-3)
            np.testing.assert_allclose(np.column_stack([moved.x, moved.z]), wanted, atol=2e-3)

    def test_wind_goes_to_a_second_uv_set_unless_told_otherwise(self):
        homes = {"auto": {"TEXCOORD_1"}, "uv": {"TEXCOORD_1"}, "color": {"COLOR_0"}, "none": set()}
        out, _ = self.forest(*({"path": f"{wind}.glb", "wind": wind} for wind in homes))
        for wind, home in homes.items():
            attributes = Glb(out / f"{wind}.glb").json["meshes"][0]["primitives"][0]["attributes"]
            self.assertEqual(set(attributes) - {"POSITION", "NORMAL", "TEXCOORD_0"}, home)

    def test_a_level_of_detail_that_a_plant_lacks_is_refused(self):
        scene = self.scene(exports=[{"path": "a.glb", "plants": ["fir"], "lod": 3}], nodes={"fir": SAPLING})
        done = self.tarn("export", self.config(scene), "-o", "out", status=2)
        self.assertIn("'fir' has no level of detail 3; its levels run from 0 to 2", done.stderr)

    def test_millions_of_plain_nodes_get_a_warning_before_any_work(self):
        for entry, warned in (({"path": "a.glb"}, True), ({"path": "{x}_{y}.glb", "tile": 1000}, False)):
            said = self.tarn("explain", self.config(self.scene(exports=[entry], size=2000, spacing=1))).stderr
            self.assertEqual("up to 1.8 million nodes" in said, warned)  # 0.44 to the square metre

    def test_the_manifest_lists_triangles_and_puts_no_plant_on_the_ground(self):
        scene = self.scene(exports=[], size=9, nodes={"fir": SAPLING})
        scene["export"] = [{"use": "mesh", "in": name, "path": f"{name}.obj"} for name in ("land", "fir")]
        files = {
            entry["path"]: entry
            for entry in json.loads((self.export(scene) / "manifest.json").read_text())["files"]
        }
        self.assertEqual((files["land.obj"]["triangles"], files["land.obj"]["size"]), ([2 * 8 * 8], [9, 9]))
        self.assertEqual(len(files["fir.obj"]["triangles"]), 3)
        for path in ("fir.obj", "fir.mtl", "fir_obj_leaf.png"):
            self.assertEqual({"size", "spacing", "origin"} & set(files[path]), set())

    def test_mistakes_name_their_mend(self):
        two = [{"plant": "fir"}, {"plant": "fir", "species": "pine"}]
        for entry, mend in [
            ({"path": "a.fbx"}, ".csv or .glb"),
            ({"tile": 64}, "{x} and {y}"),
            ({"path": "a.glb", "plants": two}, "species: oak"),
        ]:
            scene = self.scene(exports=[entry], species={"fir": {}, "oak": {}}, nodes={"fir": SAPLING})
            self.assertIn(mend, self.tarn("explain", self.config(scene), status=2).stderr)


if __name__ == "__main__":
    unittest.main()
