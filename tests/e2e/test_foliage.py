"""`foliage-wind`, judged from pictures that its real shaders draw against a flat sky."""

import json
import unittest

import numpy as np
from PIL import Image

from support import BUILD, TarnTest

BACKDROP = "#ff00ff"
SIDE = 192  # low quality draws half as many
PERIOD = 4
TREE = {"use": "plant", "texture_size": 64, "height": 20}
FROM_THE_SOUTH = {"position": [0, 100], "height": 10, "heading": 0, "pitch": 0, "fov": 13}

needs_foliage = unittest.skipUnless((BUILD / "lib/tarn/plugins/foliage-wind.so").exists(), "needs OpenGL")


def covered(picture):
    """Which pixels are not the backdrop, which has no green but as much blue as can be."""
    return picture[..., 2] - picture[..., 1] < 0.5 * np.max(picture[..., 2] - picture[..., 1])


def middle_column(picture):
    return np.nonzero(covered(picture))[1].mean()


@needs_foliage
class FoliageTest(TarnTest):
    def film(self, nodes, foliage, camera, frames=1, sky=None, others=(), side=SIDE, east=0, quality="low"):
        """Pictures along the camera's path, as an array of [frame, row, column, channel]."""
        view = [
            *others,
            {"use": "foliage-wind", "plants": [{"plant": "tree"}], **foliage},
            {"use": "sky", "colour": BACKDROP, **(sky or {})},
            {"use": "camera", **camera},
        ]
        world = {"size": [3, 3], "origin": [east - 1, -1], "cell": 1}
        config = self.config({"world": world, "nodes": {"tree": TREE, **nodes}, "view": view})
        arguments = [
            "--size",
            f"{side}x{side}",
            "--quality",
            quality,
            "--frames",
            frames,
            "--stats",
            "stats.json",
        ]
        self.tarn("render", config, "-o", "{frame}.png", *arguments)
        self.stats = json.loads((self.folder / "stats.json").read_text())
        return np.array([np.array(Image.open(self.folder / f"{i:04}.png")) for i in range(frames)], float)


class Wind(FoliageTest):
    def blow(self, tree=TREE, **wind):
        """One sway of a tree in a steady gust, seen from the south."""
        camera = {**FROM_THE_SOUTH, "path": [{"time": PERIOD * 7 / 8}]}
        return self.film(
            {"tree": tree}, {"lod": "1", "period": PERIOD, "gust_speed": 0, **wind}, camera, frames=8
        )

    def test_calm_air_moves_nothing(self):
        calm = self.blow(wind=0)
        self.assertGreater(covered(calm[0]).mean(), 0.05)
        self.assertEqual(np.ptp(calm, axis=0).max(), 0)

    def test_crowns_sway_downwind_while_roots_stay_still(self):
        at_rest = middle_column(self.blow(wind=0)[0])
        for wind_from, east, lod in [(270, 1, "1"), (90, -1, "impostor")]:
            gale = self.blow(wind=5, wind_from=wind_from, lod=lod)
            downwind = east * (np.array([middle_column(picture) for picture in gale]) - at_rest)
            self.assertGreater(downwind.mean(), 1.5)
            self.assertGreater(np.ptp(downwind), 3)
            self.assertGreater(downwind.max(), -2 * downwind.min())
            ground_row = round(SIDE / 2 * (1 + 0.1 / np.tan(np.radians(6.5))))
            roots = [middle_column(picture[ground_row - 2 : ground_row + 2]) for picture in gale]
            self.assertLess(np.ptp(roots), 1.01 if lod == "impostor" else 0.01)

    def test_a_crown_keeps_its_width_as_it_sways(self):
        gale = self.blow({**TREE, "kind": "broadleaf", "height": 14}, wind=4, swirl=0, jitter=0)
        widths = [np.nonzero(covered(picture))[1].std() for picture in gale]
        self.assertLess(np.ptp(widths) / np.mean(widths), 0.06)

    def test_gusts_roll_downwind(self):
        gusts = {"lod": "2", "wind": 5, "period": 600, "wavelength": 1e5, "swirl": 0, "jitter": 0}
        gusts.update(gust_size=24, gust_speed=8)
        bends = []
        for east in (0, 8):
            camera = {**FROM_THE_SOUTH, "position": [east, 100], "path": [{"time": 13}]}
            bends.append([middle_column(picture) for picture in self.film({}, gusts, camera, 14, east=east)])
        upwind, downwind = bends
        self.assertGreater(np.ptp(upwind), 1)
        a_second_later = np.corrcoef(upwind[:-1], downwind[1:])[0, 1]
        self.assertGreater(a_second_later, 0.85)
        self.assertGreater(a_second_later, np.corrcoef(upwind, downwind)[0, 1] + 0.1)

    def test_swirl_crosses_the_wind_and_sway_does_not(self):
        swirling, swaying = (
            [
                middle_column(picture)
                for picture in self.blow(wind=5, wind_from=0, jitter=0, sway=sway, swirl=swirl)
            ]
            for sway, swirl in [(0, 4), (1, 0)]
        )
        self.assertGreater(np.ptp(swirling), 2)
        self.assertLess(np.ptp(swaying), 0.7)

    def test_leaves_jitter_and_wood_does_not(self):
        only_jitter = {"wind": 4, "sway": 0, "swirl": 0, "jitter": 4}
        bare = self.blow({**TREE, "kind": "broadleaf", "leaves": 0}, **only_jitter)
        self.assertGreater(covered(bare[0]).mean(), 0.01)
        self.assertEqual(np.ptp(bare, axis=0).max(), 0)
        leafy = self.blow({**TREE, "kind": "broadleaf"}, **only_jitter)
        self.assertGreater(np.mean(covered(leafy[0]) != covered(leafy[1])), 0.01)

    def test_grass_leans_downwind(self):
        camera = {"position": [0, 0], "height": 0.2, "heading": 0, "pitch": 25, "fov": 45}
        nodes, ground = {"land": {"use": "constant", "value": 0}}, [
            {"use": "terrain", "in": "land", "distance": 50}
        ]
        leans = []
        for wind_from in (270, 90):
            meadow = {
                "plants": [],
                "grass": 0.3,
                "grass_height": 0.8,
                "wind": 3,
                "wind_from": wind_from,
                "wavelength": 2,
                "grass_distance": 1,
            }
            down, right = np.gradient(
                covered(self.film(nodes, meadow, camera, others=ground)[0]).astype(float)
            )
            leans.append(np.sum(down * right) / np.sum(right * right))
            self.assertGreater(self.stats["blades_drawn"], 100)
        self.assertGreater(leans[0], 0.06)
        self.assertLess(leans[1], -0.06)


class Impostors(FoliageTest):
    def test_outline_and_brightness_match_the_mesh_from_several_sides_and_suns(self):
        stops = []
        for time, (heading, dip) in enumerate([(0, 0), (100, 20), (215, 50), (310, 85)]):
            level = 100 * np.cos(np.radians(dip))
            position = [-level * np.sin(np.radians(heading)), level * np.cos(np.radians(heading))]
            height = 10 + 100 * np.sin(np.radians(dip))
            stops.append(
                {"time": time, "position": position, "height": height, "heading": heading, "pitch": -dip}
            )
        camera = {**FROM_THE_SOUTH, "path": stops[1:]}
        for kind in ("conifer", "broadleaf"):
            meshes, impostors = (
                self.film(
                    {"tree": {**TREE, "kind": kind}},
                    {"lod": lod, "wind": 0},
                    camera,
                    4,
                    {"hour": 8, "speed": 3},
                    side=128,
                )
                for lod in ("1", "impostor")
            )
            for side, (mesh, impostor) in enumerate(zip(meshes, impostors)):
                with self.subTest(kind=kind, side=side):
                    first, second = covered(mesh), covered(impostor)
                    self.assertFalse(np.array_equal(mesh, impostor))
                    self.assertGreater(np.sum(first & second) / np.sum(first | second), 0.7)
                    self.assertAlmostEqual(second.sum() / first.sum(), 1, delta=0.25)
                    self.assertAlmostEqual(impostor[second, 1].mean() / mesh[first, 1].mean(), 1, delta=0.12)

    def test_coarser_meshes_keep_the_crown_as_full_and_as_bright(self):
        for kind in ("conifer", "broadleaf"):
            finest, coarsest = (
                self.film({"tree": {**TREE, "kind": kind}}, {"lod": lod, "wind": 0}, FROM_THE_SOUTH)[0]
                for lod in "02"
            )
            first, second = covered(finest), covered(coarsest)
            self.assertAlmostEqual(second.sum() / first.sum(), 1, delta=0.12)
            self.assertAlmostEqual(coarsest[second, 1].mean() / finest[first, 1].mean(), 1, delta=0.12)

    def test_an_impostor_casts_its_mesh_s_shadow_in_the_nearest_cascade(self):
        camera = {"position": [22, 0], "above": 15, "heading": 0, "pitch": -90, "fov": 70}
        flat, ground = {"land": {"use": "constant"}}, [{"use": "terrain", "in": "land", "distance": 50}]
        shares = []
        for lod in ("1", "impostor"):
            green = self.film(flat, {"lod": lod, "wind": 0}, camera, others=ground, side=64, quality="medium")
            shares.append(np.mean(green[..., 1] < 0.75 * np.median(green[..., 1])))
        self.assertGreater(shares[0], 0.05)
        self.assertAlmostEqual(shares[1] / shares[0], 1, delta=0.25)

    def test_distant_crowns_do_not_thin_away(self):
        nodes = {
            "flat": {"use": "constant", "value": 0},
            "trees": {"use": "scatter", "in": "flat", "spacing": 30},
        }
        camera = {"position": [0, 0], "height": 2000, "heading": 0, "pitch": -60, "fov": 20}
        large, tiny = (
            covered(self.film(nodes, {"in": "trees", "wind": 0}, camera, side=side)[0][::2, ::2]).mean()
            for side in (1024, 192)
        )
        self.assertGreater(large, 0.02)
        self.assertAlmostEqual(tiny / large, 1, delta=0.25)


class Forest(FoliageTest):
    NODES = {
        "tree": {**TREE, "branches": 0.3},
        "land": {"use": "perlin", "wavelength": 120, "amplitude": 12, "octaves": 2},
        "sunken": {"use": "combine", "in": "land", "with": -9},
        "trees": {"use": "scatter", "in": "land", "spacing": 14},
    }

    def walk(self, nodes=None, camera=None, **foliage):
        foliage = {"in": "trees", "distance": 300, "wind": 3, **foliage}
        camera = camera or {"position": [0, 0], "above": 3, "heading": 30, "pitch": 0, "fov": 60}
        ground = [{"use": "terrain", "in": "land", "distance": 200}]
        return self.film(
            {**self.NODES, **(nodes or {})}, foliage, camera, 2 if "path" in camera else 1, others=ground
        )

    def test_culling_changes_no_pixel(self):
        culled, drawn = self.walk(grass=0.3), self.stats
        np.testing.assert_array_equal(self.walk(grass=0.3, culling=False), culled)
        for count in ("instances_drawn", "blades_drawn"):
            self.assertTrue(20 < 2 * drawn[count] < self.stats[count], count)

    def test_trees_stand_on_the_ground_that_is_drawn(self):
        sunken = {"trees": {**self.NODES["trees"], "in": "sunken"}}
        np.testing.assert_array_equal(self.walk(sunken), self.walk())

    def test_shadows_move_with_the_plants(self):
        # The afternoon sun throws the shadow of the crown here, and the tree itself is out of the picture.
        camera = {
            "position": [22, 0],
            "above": 12,
            "heading": 0,
            "pitch": -90,
            "fov": 70,
            "path": [{"time": 1.5}],
        }
        for wind, moves in [(0, False), (4, True)]:
            first, second = self.walk(camera=camera, preview=1, wind=wind, gust_speed=0)
            self.assertEqual(np.mean(np.abs(first - second) > 20) > 0.01, moves)


class Mistakes(FoliageTest):
    def test_nothing_to_draw_gets_a_warning(self):
        config = self.config({"nodes": Forest.NODES, "view": [{"use": "foliage-wind"}]})
        done = self.tarn("render", config, "-o", "a.png", "--size", "16x16", "--quality", "low")
        self.assertIn("give it 'plants' or 'grass'", done.stderr)

    def test_each_names_its_mend(self):
        nodes = {**Forest.NODES, "trees": {**Forest.NODES["trees"], "species": {"fir": {}, "tree": {}}}}
        for entry, mend in [
            ({"in": "trees", "plants": [{"plant": "tree"}] * 2}, "species: fir"),
            ({"plants": [{"plant": "tree"}], "preview": 2}, "'plants' has 1"),
        ]:
            config = self.config({"nodes": nodes, "view": [{"use": "foliage-wind", **entry}]})
            self.assertIn(mend, self.tarn("render", config, "-o", "a.png", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
