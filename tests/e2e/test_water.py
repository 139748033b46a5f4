"""The rivers and lakes nodes, against a plain priority flood and against geometry."""

import numpy as np

from hydrology import block_means, correlation, fill_levels, polar, ponding
from support import TarnTest

SIDE, CELL = 257, 16
MOUNTAIN = {
    "dome": {"use": "shape", "position": [2048, 2048], "radius": 3200, "inside": 700},
    "bumps": {"use": "perlin", "wavelength": 900, "amplitude": 220, "octaves": 5},
    "source": {"use": "combine", "in": "dome", "with": "bumps"},
}


class RiversTest(TarnTest):
    def carved(self, node="land", more=None, cell=CELL, size=(SIDE, SIDE), origin=(0, 0), **settings):
        rivers = {"use": "rivers", "in": "source", "size": 4096, "feature_size": 1500, "source_area": 0.2}
        nodes = {**MOUNTAIN, "land": {**rivers, **settings}, **(more or {})}
        return self.field(nodes, node=node, size=size, cell=cell, origin=origin)

    def test_the_land_drains_and_keeps_its_large_shape(self):
        before, after = self.carved("source"), self.carved()
        self.assertGreater((ponding(before) > 1).mean(), 0.02)
        self.assertLess((ponding(after) > 1).mean(), 0.005)
        self.assertGreater(np.abs(after - before).mean(), 20)
        self.assertGreater(correlation(block_means(before, 64), block_means(after, 64)), 0.85)
        gently = self.carved(strength=0.5)
        self.assertGreater(correlation(block_means(before, 64), block_means(gently, 64)), 0.95)
        self.assertTrue(before.mean() > gently.mean() > after.mean() > 0.7 * before.mean())

    def test_channels_run_downhill_before_and_after_erosion(self):
        fine = {"cell": 8, "size": (513, 513)}
        rivers = self.carved("land.mask", **fine) > 0.5
        self.assertGreater(rivers.sum(), 1000)
        self.assertLess(ponding(self.carved(**fine))[rivers].max(), 1)
        # A fan may pond a short reach, as real ones do.
        erosion = {"eroded": {"use": "erosion", "in": "land", "feature_size": 300}}
        self.assertLess((ponding(self.carved("eroded", erosion, **fine))[rivers] > 1).mean(), 0.05)

    def test_area_is_in_square_kilometres_and_rivers_begin_at_the_source_area(self):
        area = self.carved("land.area")
        distance, _ = polar(SIDE, CELL)
        self.assertTrue(0.5 < area[distance < 2000].max() < np.pi * 2.0**2)
        self.assertLess(np.median(area), 0.02)
        self.assertGreaterEqual(area[self.carved("land.mask") == 1].min(), 0.2)

    def test_the_world_goes_on_unchanged_beyond_the_margin(self):
        far_west = {"origin": (-2048, 0), "size": (SIDE, 65)}
        change = self.carved(**far_west) - self.carved("source", **far_west)
        np.testing.assert_array_equal(change[:, :100], 0)
        self.assertGreater(np.abs(change[:, 130:]).mean(), 10)
        self.assertLess(np.abs(np.diff(change[:, :110])).max(), 2 * CELL)

    def test_a_finer_cell_gives_the_same_land(self):
        np.testing.assert_allclose(self.carved(cell=8)[::2, ::2], self.carved(size=(129, 129)), atol=0.01)

    def test_rivers_are_no_staircases(self):
        # Banks that all faced the eight ways of the lattice would score 1.
        water = self.carved("land.mask", cell=4, size=(1025, 1025), width=20)
        south, east = np.gradient(water)
        weights = np.hypot(south, east)
        facing = np.arctan2(south, east)
        for symmetry in (4, 8):
            self.assertLess(abs((weights * np.cos(symmetry * facing)).sum() / weights.sum()), 0.25)

    def test_meanders_lengthen_rivers(self):
        plain = {
            "source": {
                "use": "shape",
                "shape": "linear",
                "position": [0, 5000],
                "radius": 6000,
                "easing": "linear",
                "inside": 40,
            }
        }

        def length(meander):
            return self.carved("land.mask", plain, cell=8, size=(513, 513), width=16, meander=meander).sum()

        self.assertGreater(length(1), 1.15 * length(0))

    def test_floors_broaden_the_valleys(self):
        self.assertGreater(
            self.carved("land.floor", floors=3).mean(), 2 * self.carved("land.floor", floors=0).mean()
        )

    def test_the_sea_bed_is_kept_and_land_stays_above_the_sea(self):
        before, after = self.carved("source"), self.carved(sea_level=200)
        self.assertLess(np.abs(after - before)[before < 150].max(), 1)
        self.assertGreater(after[before > 260].min(), 195)

    def test_without_valleys_only_beds_are_cut(self):
        cut = self.carved("source") - self.carved(valleys=False, resolution=16)
        self.assertEqual(cut.min(), 0)
        self.assertTrue(0.005 < (cut > 0).mean() < 0.1)

    def test_level_land_stays_level(self):
        heights = self.carved(more={"source": {"use": "constant", "value": 100}}, source_area=1000)
        np.testing.assert_allclose(heights, 100, atol=0.5)

    def test_too_many_cells_are_refused_with_the_mend(self):
        nodes = {**MOUNTAIN, "land": {"use": "rivers", "in": "source", "size": 100000, "resolution": 2}}
        done = self.tarn("explain", self.config({"nodes": nodes}), status=2)
        self.assertIn("make 'resolution' at least 13", done.stderr)


class LakesTest(TarnTest):
    def flooded(self, heights, port="height", **settings):
        side = len(heights)
        lakes = {"use": "lakes", "in": "source", "size": (side - 1) * CELL, "resolution": CELL}
        nodes = {"source": self.image(heights), "land": {**lakes, **settings}}
        return self.field(nodes, node=f"land.{port}", size=(side, side), cell=CELL)

    def crater(self):
        """A cone-shaped bowl, 50 m deep at its rim 500 m out, with ground falling away round it."""
        distance, _ = polar(129, CELL)
        return (150 - 0.1 * np.abs(distance - 500)).astype("f4"), distance

    def test_levels_equal_those_of_a_priority_flood(self):
        heights = np.random.default_rng(5).uniform(0, 100, (65, 65)).astype("f4")
        heights[[0, -1]] = heights[:, [0, -1]] = -1
        expected = fill_levels(heights)
        wet = expected > heights
        self.assertGreater(wet.mean(), 0.1)
        np.testing.assert_array_equal(self.flooded(heights, "level", min_area=0)[wet], expected[wet])
        np.testing.assert_array_equal(self.flooded(heights, min_area=0), heights)

    def test_a_lake_is_level_and_the_rest_is_dry(self):
        heights, distance = self.crater()
        level, depth = self.flooded(heights, "level"), self.flooded(heights, "depth")
        self.assertEqual(np.ptp(level[distance < 470]), 0)
        self.assertAlmostEqual(depth[64, 64], 50, delta=1.5)
        np.testing.assert_array_equal(depth[distance > 530], 0)
        self.assertTrue((level < heights)[distance > 530].all())

    def test_a_breach_lowers_the_lake_and_a_deep_one_drains_it(self):
        heights, _ = self.crater()
        self.assertAlmostEqual(self.flooded(heights, "depth", breach=20).max(), 30, delta=2)
        self.assertAlmostEqual(ponding(self.flooded(heights, breach=20)).max(), 30, delta=2)
        drained = self.flooded(heights, breach=100)
        self.assertLess(ponding(drained).max(), 2)
        self.assertTrue((drained <= heights).all())
        self.assertLess((drained < heights - 0.01).mean(), 0.05)

    def test_silt_makes_a_level_bed_and_enough_of_it_leaves_no_lake(self):
        heights, distance = self.crater()
        np.testing.assert_allclose(self.flooded(heights, fill=20)[distance < 190], 120, atol=1e-3)
        self.assertEqual(ponding(self.flooded(heights, fill=100)).max(), 0)
        self.assertEqual(self.flooded(heights, "depth", fill=100).max(), 0)

    def test_limits_on_area(self):
        heights, _ = self.crater()
        self.assertEqual(self.flooded(heights, "depth", min_area=1).max(), 0)
        area = (self.flooded(heights, "depth", max_area=0.3) > 0.5).sum() * CELL * CELL / 1e6
        self.assertAlmostEqual(area, 0.3, delta=0.03)

    def test_the_sea_covers_what_lies_below_it_beyond_the_area_too(self):
        heights, distance = self.crater()
        depth = self.flooded(heights, "depth", sea_level=90, size=256)
        np.testing.assert_allclose(
            depth[distance > 600], np.maximum(90 - heights, 0)[distance > 600], atol=1e-3
        )

    def test_moisture_falls_away_from_the_water(self):
        heights, distance = self.crater()
        moisture = self.flooded(heights, "moisture", shore=100)
        np.testing.assert_array_equal(moisture[distance < 470], 1)
        rings = [moisture[np.abs(distance - radius) < 20].mean() for radius in (550, 650, 900)]
        self.assertTrue(1 > rings[0] > rings[1] > rings[2] > 0, rings)
