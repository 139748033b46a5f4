"""Thermal, droplets and gullies on shapes whose outcome is known."""

import numpy as np

from support import TarnTest

NODES = {
    "thermal": {"use": "thermal", "reach": 30},
    "droplets": {"use": "droplets", "feature_size": 32, "showers": 3},
    "gullies": {"use": "gullies", "feature_size": 16},
}
HILLS = {"use": "perlin", "wavelength": 60, "amplitude": 50, "octaves": 3}


def polar(side):
    south, east = np.mgrid[:side, :side] - side // 2
    return np.hypot(east, south), np.degrees(np.arctan2(south, east)) % 360


def slopes(heights):
    return np.degrees(np.arctan(np.hypot(*np.gradient(heights.astype(float)))))


class Weathering(TarnTest):
    def weather(self, heights, node, output="height", seed=1, **params):
        nodes = {"source": self.image(heights), "land": {**NODES[node], "in": "source", **params}}
        return self.field(nodes, node=f"land.{output}", size=heights.shape[::-1], seed=seed)

    def hills(self, node, *arguments, output="height", params=None, **world):
        nodes = {"hills": HILLS, "land": {**NODES[node], "in": "hills", **(params or {})}}
        return self.field(nodes, *arguments, node=f"land.{output}", **world)


class AllThree(Weathering):
    def test_flat_ground_stays_as_it_is(self):
        for node in NODES:
            np.testing.assert_array_equal(self.weather(np.full((9, 12), 123.5), node), 123.5)

    def test_a_tile_is_a_crop_of_the_whole_on_any_instruction_set(self):
        for node in NODES:
            with self.subTest(node):
                whole = self.hills(node, size=(90, 70), origin=(-41, -33))
                tile = self.hills(node, "--simd", "scalar", size=(23, 2), origin=(-4, -8))
                np.testing.assert_array_equal(tile, whole[25:27, 37:60])

    def test_a_mask_fades_the_change_and_the_maps_account_for_it(self):
        before = self.field({"hills": HILLS}, node="hills")
        fade = np.tile(np.linspace(-0.5, 1.5, 65), (49, 1))
        for node in NODES:
            with self.subTest(node):
                change = self.hills(node) - before
                self.assertGreater(change.std(), 0.05)
                nodes = {"hills": HILLS, "fade": self.image(fade)}
                nodes["land"] = {**NODES[node], "in": "hills", "mask": "fade"}
                faded = change * fade.clip(0, 1)
                np.testing.assert_allclose(self.field(nodes) - before, faded, atol=1e-4)
                np.testing.assert_allclose(
                    self.field(nodes, node="land.wear"), np.maximum(-faded, 0), atol=1e-4
                )
                if node != "gullies":
                    deposit = self.field(nodes, node="land.deposit")
                    np.testing.assert_allclose(deposit, np.maximum(faded, 0), atol=1e-4)

    def test_a_cone_wears_alike_in_all_directions(self):
        radius, angle = polar(257)
        cone = np.maximum(120 - radius, 0)
        from_axis = np.abs((angle + 45) % 90 - 45)
        for node, tolerance in ("thermal", 0.02), ("droplets", 0.1), ("gullies", 0.1):
            with self.subTest(node):
                wear = sum(
                    self.weather(cone, node, "wear", seed) for seed in range(1 if node == "thermal" else 2)
                )
                inside = (radius > 5) & (radius < 110)
                parts = [from_axis < 15, from_axis > 30, *(angle // 90 == quarter for quarter in range(4))]
                means = np.array([wear[inside & part].mean() for part in parts])
                np.testing.assert_allclose(means / wear[inside].mean(), 1, atol=tolerance)

    def test_far_from_the_origin_the_effect_is_as_strong(self):
        for node in NODES:
            near, far = (
                self.hills(node, output="wear", size=(200, 200), origin=(at, -at)) for at in (0, 10**7)
            )
            self.assertAlmostEqual(np.log2(far.mean() / near.mean()), 0, delta=1, msg=node)


class Thermal(Weathering):
    def test_a_tower_slumps_into_a_round_cone_of_its_own_volume(self):
        radius, _ = polar(129)
        tower = np.where(radius < 12, 40.0, 0)
        pile = self.weather(tower, "thermal", talus_angle=30, reach=60)
        rise = np.tan(np.radians(30))
        foot = np.cbrt(3 * tower.sum() / (np.pi * rise))
        self.assertAlmostEqual(pile.sum(dtype=float) / tower.sum(), 1, places=5)
        np.testing.assert_allclose(pile, np.maximum(foot - radius, 0) * rise, atol=0.7)
        np.testing.assert_allclose(slopes(pile)[(radius > 4) & (radius < foot - 3)], 30, atol=2)

    def test_ground_below_the_talus_angle_is_untouched(self):
        radius, _ = polar(65)
        cone = (np.maximum(30 - radius, 0) * np.tan(np.radians(33))).astype("f4")
        np.testing.assert_array_equal(self.weather(cone, "thermal", talus_angle=35), cone)

    def test_the_talus_angle_may_be_a_map_and_mass_is_still_conserved(self):
        heights = np.zeros((64, 128))
        heights[28:36, 28:36] = heights[28:36, 92:100] = 30
        angles = np.tile(np.where(np.arange(128) < 64, 25.0, 50.0), (64, 1))
        nodes = {"towers": self.image(heights), "angles": self.image(angles, "angles.r32")}
        nodes["land"] = {"use": "thermal", "in": "towers", "talus_angle": "angles", "reach": 30}
        piles = self.field(nodes, size=(128, 64))
        self.assertAlmostEqual(piles.sum(dtype=float) / heights.sum(), 1, places=5)
        np.testing.assert_allclose([slopes(half).max() for half in np.hsplit(piles, 2)], [25, 50], atol=2)


class Droplets(Weathering):
    def test_they_cut_the_slope_and_deposit_at_its_foot(self):
        ramp = np.tile(np.clip(70 - np.arange(100.0), 0, 50) * 0.6, (120, 1))
        change = (self.weather(ramp, "droplets") - ramp).mean(axis=0)
        self.assertLess(change[25:60].max(), 0)
        self.assertGreater(change[70:74].min(), 0)

    def test_they_speed_up_downhill_and_so_cut_more_on_steeper_land(self):
        # At one speed, wear would at most keep pace with the slope.
        ramps = (np.tile(np.arange(200.0) * -rise, (40, 1)) for rise in (0.1, 0.4))
        gentle, steep = (
            self.weather(ramp, "droplets", "wear", strength=0.1)[:, 80:120].mean() for ramp in ramps
        )
        self.assertGreater(steep / gentle, 6)

    def test_flow_gathers_in_a_valley(self):
        south, east = np.mgrid[:65, :65]
        flow = self.weather(0.5 * np.abs(east - 32) - 0.2 * south, "droplets", "flow")[16:48]
        self.assertGreater(flow[:, 32].mean(), 4 * flow[:, 10:20].mean())


class Gullies(Weathering):
    def test_they_run_down_the_slope_at_the_given_spacing(self):
        south, east = np.mgrid[:256, :256]
        for heading in 0, 30, 135:
            downhill = np.array([np.cos(np.radians(heading)), np.sin(np.radians(heading))])
            plane = -0.5 * (east * downhill[0] + south * downhill[1])
            change = (self.weather(plane, "gullies", octaves=1) - plane)[32:-32, 32:-32]
            power = np.abs(np.fft.fft2(change - change.mean())) ** 2
            waves = np.array(np.meshgrid(*[np.fft.fftfreq(192)] * 2))
            along, across = np.tensordot([downhill, [-downhill[1], downhill[0]]], waves, 1)
            self.assertLess(
                np.average(np.abs(along), weights=power), np.average(np.abs(across), weights=power) / 2
            )
            self.assertAlmostEqual(1 / np.average(np.abs(across), weights=power), 16, delta=3)

    def test_a_coarser_grid_shows_the_same_gullies(self):
        params = {"feature_size": 32, "octaves": 2}
        fine = self.hills("gullies", params=params, size=(129, 129))
        coarse = self.hills("gullies", params=params, size=(33, 33), cell=4)
        np.testing.assert_allclose(coarse, fine[::4, ::4], atol=0.01)

    def test_channels_mark_the_floors(self):
        channels, wear = (self.hills("gullies", output=output) for output in ("channels", "wear"))
        self.assertGreater(wear[channels > 0.8].mean(), 3 * wear[channels < 0.2].mean())
