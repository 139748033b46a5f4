"""The erosion node: what its controls and outputs mean, and that the grid does not show."""

import numpy as np

from hydrology import block_means, correlation, pit_count, polar
from support import DATA, TarnTest, needs_data

HILLS = {"use": "perlin", "wavelength": 1500, "amplitude": 900, "octaves": 5}


class ErosionTest(TarnTest):
    def eroded(self, node="land", source=HILLS, more=None, cell=16, side=129, seed=1, **settings):
        nodes = {"source": source, "land": {"use": "erosion", "in": "source", **settings}, **(more or {})}
        return self.field(nodes, node=node, size=(side, side), cell=cell, seed=seed)

    def change(self, **settings):
        return self.eroded(**settings) - self.eroded("source", **settings)

    def cone(self, side, cell, radius):
        middle = side // 2 * cell
        return {
            "use": "shape",
            "position": [middle, middle],
            "radius": radius,
            "easing": "linear",
            "inside": 0.55 * radius,
        }

    def test_a_cone_erodes_alike_in_all_directions(self):
        settings = {"source": self.cone(257, 16, 2000), "side": 257, "feature_size": 100}
        distance, angle = polar(257, 16)
        flank = (distance > 300) & (distance < 1800)
        removed = np.mean([self.eroded("land.wear", seed=seed, **settings) for seed in range(1, 9)], axis=0)
        average = removed[flank].mean()
        self.assertGreater(average, 3)
        near_axes = removed[flank & (np.cos(4 * angle) > 0)].mean()
        near_diagonals = removed[flank & (np.cos(4 * angle) <= 0)].mean()
        self.assertAlmostEqual(near_axes / near_diagonals, 1, delta=0.08)
        for quarter in range(4):
            quadrant = flank & (np.floor(angle / (np.pi / 2)) % 4 == quarter)
            self.assertAlmostEqual(removed[quadrant].mean() / average, 1, delta=0.05)

    def test_sediment_spreads_round_the_foot_of_a_cone(self):
        distance, _ = polar(129, 16)
        cone = self.cone(129, 16, 700)
        deposit = self.eroded("land.deposit", cone, feature_size=200)
        foot = (distance > 650) & (distance < 800)
        self.assertGreater(deposit[foot].mean(), 1)
        self.assertLess(deposit[distance < 300].mean(), 0.25 * deposit[foot].mean())
        washed = self.eroded("land.deposit", cone, feature_size=200, deposition=0)
        self.assertLess(washed[foot].mean(), 0.25 * deposit[foot].mean())

    def test_level_land_stays_level(self):
        np.testing.assert_array_equal(self.eroded(source={"use": "constant", "value": 250}), 250)

    def test_no_strength_and_features_finer_than_the_cell_change_nothing(self):
        np.testing.assert_array_equal(self.change(strength=0), 0)
        np.testing.assert_array_equal(self.change(feature_size=40), 0)

    def test_strength_rain_and_soft_rock_each_wear_more(self):
        usual = self.eroded("land.wear").mean()
        for name, less, more in (("strength", 0.4, 2), ("rainfall", 0.2, 5), ("hardness", 0.85, 0.1)):
            with self.subTest(name):
                self.assertLess(self.eroded("land.wear", **{name: less}).mean(), 0.8 * usual)
                self.assertGreater(self.eroded("land.wear", **{name: more}).mean(), 1.2 * usual)

    def test_a_lower_talus_leaves_gentler_slopes(self):
        def median_slope(talus):
            return np.median(np.hypot(*np.gradient(self.eroded(talus_angle=talus), 16)))

        self.assertLess(median_slope(18), 0.75 * median_slope(45))

    def test_detail_roughens_the_small_scale(self):
        def roughness(detail):
            return np.abs(np.diff(self.eroded(detail=detail, cell=4), 2)).mean()

        self.assertGreater(roughness(1), 1.5 * roughness(0))

    def test_maps_of_hardness_and_rain_act_where_they_say(self):
        west = {"use": "shape", "shape": "linear", "rotation": 90, "radius": 1024, "fade": 0.05}
        slope = {
            "use": "shape",
            "shape": "linear",
            "rotation": 180,
            "position": [0, -3000],
            "radius": 8000,
            "easing": "linear",
            "inside": 3600,
        }
        settings = {"source": slope, "more": {"west": west}, "feature_size": 150}
        wear = self.eroded("land.wear", hardness="west", **settings)
        self.assertLess(wear[:, :40].max(), 0.01)
        self.assertGreater(wear[:, 90:].mean(), 3)
        flow = self.eroded("land.flow", rainfall="west", **settings)
        self.assertGreater(flow[:, :40].mean(), 0.1)
        self.assertLess(flow[:, 100:].max(), 0.01)

    def test_a_mask_fades_the_change(self):
        half = self.change(mask="half", more={"half": {"use": "constant", "value": 0.5}})
        np.testing.assert_allclose(half, 0.5 * self.change(), atol=1e-3)

    def test_wear_and_deposit_account_for_the_change(self):
        wear, deposit = self.eroded("land.wear"), self.eroded("land.deposit")
        self.assertGreaterEqual(min(wear.min(), deposit.min()), 0)
        worn = wear > 0
        self.assertGreater(worn.mean(), 0.5)
        np.testing.assert_allclose((deposit - wear)[worn], self.change()[worn], atol=1e-3)

    def test_flow_gathers_in_hollows(self):
        heights, flow = self.eroded(), self.eroded("land.flow")[1:-1, 1:-1]
        hollow = np.diff(heights, 2, axis=0)[:, 1:-1] + np.diff(heights, 2, axis=1)[1:-1]
        self.assertTrue(0 <= flow.min() and flow.max() <= 1)
        self.assertGreater(flow[hollow > 5].mean(), 2 * flow[hollow < -5].mean())

    def test_small_pits_are_filled_or_drained(self):
        rough = {**HILLS, "gain": 0.6, "octaves": 6}
        self.assertLess(pit_count(self.eroded(source=rough)), 0.2 * pit_count(self.eroded("source", rough)))

    def test_the_cell_changes_the_detail_and_not_the_landscape(self):
        # Halving the cell only adds a level. Another ratio moves every level, and so single gullies.
        def landscape(cell):
            return block_means(self.change(cell=cell, side=1920 // cell), 96 // cell)

        self.assertGreater(correlation(landscape(16), landscape(8)), 0.98)
        self.assertGreater(correlation(landscape(16), landscape(12)), 0.75)
        self.assertAlmostEqual(np.abs(landscape(12)).mean() / np.abs(landscape(16)).mean(), 1, delta=0.2)

    def test_a_cached_run_after_an_edit_is_not_eroded_twice(self):
        nodes = {"source": HILLS, "land": {"use": "erosion", "in": "source"}}
        cached = ("--cache", "cache")
        cold = self.field(nodes, *cached, cell=16)
        edited = self.field(nodes, *cached, "--set", "land.strength=2", cell=16)
        self.assertFalse(np.array_equal(cold, edited))
        np.testing.assert_array_equal(self.field(nodes, *cached, "--threads", 1, cell=16), cold)

    def test_tiles_of_the_cache_leave_no_seam(self):
        # Wider than one of the tiles in which a block takes its steps.
        nodes = {"source": HILLS, "land": {"use": "erosion", "in": "source", "feature_size": 100}}
        whole = self.field(nodes, size=(600, 90), cell=8)
        np.testing.assert_array_equal(self.field(nodes, "--block", 128, size=(600, 90), cell=8), whole)

    @needs_data
    def test_fuji_keeps_its_shape(self):
        fuji = {"use": "image", "path": str(DATA / "dem" / "fuji.png"), "encoding": "terrain-rgb"}
        before, after = (self.eroded(node, fuji, cell=62.4, side=512) for node in ("source", "land"))
        self.assertAlmostEqual(after.max(), 3751, delta=60)
        row, column = np.unravel_index(after.argmax(), after.shape)
        self.assertLess(np.hypot(row - 178, column - 308), 10)
        self.assertTrue(5 < np.abs(after - before).mean() < 25)
