"""The texturing maps, on planes, bowls and walls whose answers follow from geometry."""

import numpy as np
from support import TarnTest

SIZE = (65, 49)
SOUTH, EAST = np.mgrid[: SIZE[1], : SIZE[0]].astype(float)
INNER = (slice(1, -1), slice(1, -1))
HILLS = {"use": "perlin", "wavelength": 300, "amplitude": 150, "octaves": 4}


def linear(srgb):
    srgb = np.asarray(srgb, float)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


class MapTest(TarnTest):
    def over(self, heights, node, port="", **options):
        """One output of a node whose input is this array."""
        nodes = {"ground": self.image(heights), "map": {"in": "ground", **node}}
        size = (heights.shape[1], heights.shape[0])
        return self.field(nodes, node="map" + (port and "." + port), size=size, **options)

    def refusal(self, node):
        nodes = {"ground": HILLS, "map": {"in": "ground", **node}}
        return self.tarn("explain", self.config({"nodes": nodes}), status=2).stderr


class Slope(MapTest):
    def test_slope_and_aspect_match_numpy_on_rough_ground(self):
        heights = np.random.default_rng(1).normal(0, 6, EAST.shape).astype("f4")
        south, east = np.gradient(heights.astype(float), 2.5)
        slope = self.over(heights, {"use": "slope"}, cell=2.5)
        np.testing.assert_allclose(
            slope[INNER], np.degrees(np.arctan(np.hypot(east, south)))[INNER], atol=1e-3
        )
        aspect = self.over(heights, {"use": "slope"}, "aspect", cell=2.5)
        turn = (aspect - np.degrees(np.arctan2(-east, south)) + 180) % 360 - 180
        self.assertLess(abs(turn[INNER]).max(), 1e-3)
        self.assertTrue((aspect >= 0).all() and (aspect < 360).all())

    def test_ground_that_falls_to_the_east_faces_90(self):
        np.testing.assert_allclose(self.over(-EAST, {"use": "slope"}, "aspect")[INNER], 90, atol=1e-4)

    def test_level_ground_has_no_slope(self):
        for port in ("slope", "aspect"):
            self.assertFalse(self.over(EAST * 0 + 812.5, {"use": "slope"}, port).any())


class Curvature(MapTest):
    def test_a_paraboloid_bends_by_its_second_derivatives(self):
        dome = -0.01 * (2 * EAST - 60) ** 2 - 0.03 * (2 * SOUTH - 40) ** 2
        np.testing.assert_allclose(self.over(dome, {"use": "curvature"}, cell=2)[INNER], 0.08, atol=1e-4)

    def test_a_diagonal_trough_is_all_plan_along_its_floor_and_a_brink_all_profile(self):
        across, along = (EAST - SOUTH) / np.sqrt(2), (EAST + SOUTH) / np.sqrt(2)
        trough = 0.02 * across**2 + 0.5 * along
        self.assertAlmostEqual(self.over(trough, {"use": "curvature"}, "plan")[20, 20], -0.04, 4)
        self.assertAlmostEqual(self.over(trough, {"use": "curvature"}, "profile")[20, 20], 0, 4)
        brink = -0.01 * along**2
        self.assertAlmostEqual(self.over(brink, {"use": "curvature"}, "profile")[20, 30], 0.02, 4)


class Normals(MapTest):
    def test_green_is_north_for_opengl_and_south_for_directx(self):
        heights = 0.75 * EAST + 3 * SOUTH  # at 3 m a cell it faces north, and a little west
        normal = np.array([-0.25, 1, 1]) / np.sqrt(2.0625)
        for convention, sign in (("opengl", 1), ("directx", -1)):
            made = self.over(heights, {"use": "normals", "convention": convention}, cell=3)
            self.assertLess(abs(made[INNER] - (0.5 + 0.5 * normal * [1, sign, 1])).max(), 1e-6)


class Select(MapTest):
    def test_the_range_is_whole_and_the_fade_lies_outside_it(self):
        node = {"use": "select", "range": [20, 40], "fade": 8}
        columns = [0, 12, 14, 16, 20, 30, 40, 44, 48, 64]
        expected = np.array([0, 0, 0.15625, 0.5, 1, 1, 1, 0.5, 0, 0])
        np.testing.assert_allclose(self.over(EAST, node)[0, columns], expected, atol=1e-6)
        np.testing.assert_allclose(
            self.over(EAST, {**node, "invert": True})[0, columns], 1 - expected, atol=1e-6
        )

    def test_no_fade_gives_a_hard_edge_that_includes_its_ends(self):
        np.testing.assert_array_equal(
            self.over(EAST, {"use": "select", "range": [3, 5]}), (EAST >= 3) & (EAST <= 5)
        )

    def test_a_backward_range_is_refused_with_the_mend(self):
        self.assertIn("[2, 9]", self.refusal({"use": "select", "range": [9, 2]}))


class Ramp(MapTest):
    def test_stops_are_met_and_held_beyond_the_ends(self):
        stops = [(10, "#ff0000"), (30, "#336699"), (30, "#00ff00"), (50, "#0000ff")]
        node = {"use": "ramp", "stops": [{"at": at, "colour": colour} for at, colour in stops]}
        row = self.over(EAST, node)[0]
        expected = [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]
        np.testing.assert_allclose(row[[0, 10, 30, 50, 64]], expected, atol=1e-5)
        np.testing.assert_allclose(self.over(EAST - 1e-4, node)[0, 30], linear([0.2, 0.4, 0.6]), atol=1e-4)

    def test_blends_are_even_in_oklab(self):
        # A grey's OKLab lightness is the cube root of its linear value.
        made = self.over(EAST, {"use": "ramp", "preset": "grey", "range": [0, 64]})
        self.assertLess(abs(made - ((EAST / 64) ** 3)[:, :, None]).max(), 1e-5)
        # Halfway from red to blue, by the published OKLab values of the two.
        stops = [{"at": 0, "colour": "#ff0000"}, {"at": 64, "colour": "#0000ff"}]
        middle = self.over(EAST, {"use": "ramp", "stops": stops})[0, 32]
        np.testing.assert_allclose(middle, linear(np.array([140, 83, 162]) / 255), atol=0.004)

    def test_the_landscape_preset_runs_from_water_to_snow(self):
        row = self.over(EAST * 20 - 200, {"use": "ramp", "range": [-200, 1080]})[0]
        water, sand, grass, snow = row[[5, 10, 20, 64]]
        self.assertEqual([water.argmax(), sand.argmax(), grass.argmax()], [2, 0, 1])
        self.assertGreater(snow.min(), 0.9)

    def test_contours_are_one_sample_wide_however_steep_the_ground(self):
        white = [{"at": 0, "colour": "#ffffff"}]
        for gradient in (0.1, 7):
            node = {"use": "ramp", "stops": white, "contours": 10 * gradient, "contour_colour": "#000000"}
            row = self.over(EAST * gradient, node)[5, 1:-1, 0]
            np.testing.assert_allclose(row, EAST[0, 1:-1] % 10 != 0, atol=1e-3)
        self.assertGreater(self.over(EAST * 0, node).min(), 0.999)

    def test_stops_out_of_order_are_refused(self):
        stops = [{"at": 5, "colour": "#000000"}, {"at": 1, "colour": "#ffffff"}]
        self.assertIn("lowest first", self.refusal({"use": "ramp", "stops": stops}))


class Light(MapTest):
    def test_the_sun_term_is_the_cosine_to_the_normal(self):
        normal = np.array([-0.3, 1, 0.2]) / np.sqrt(1.13)  # east, up, south
        for azimuth in (0, 90, 200, 315):
            bearing, elevation = np.radians([azimuth, 40])
            sun = [
                np.sin(bearing) * np.cos(elevation),
                np.sin(elevation),
                -np.cos(bearing) * np.cos(elevation),
            ]
            made = self.over(
                0.3 * EAST - 0.2 * SOUTH, {"use": "light", "azimuth": azimuth, "elevation": 40}, "sun"
            )
            np.testing.assert_allclose(made[INNER], normal @ sun, atol=1e-5)

    def test_a_cliff_casts_a_shadow_as_long_as_the_sun_is_low(self):
        east = np.tile(np.arange(513.0), (3, 1))
        for height, azimuth in ((8, 270), (200, 270), (200, 300), (200, 215)):
            node = {"use": "light", "azimuth": azimuth, "elevation": 30}
            shadow = self.over(height * (east <= 64), node, "shadow")[1]
            length = height / np.tan(np.radians(30)) * abs(np.sin(np.radians(azimuth)))
            self.assertTrue((shadow[:65] == 1).all() and shadow[66] == 0 and shadow[-1] == 1)
            self.assertAlmostEqual((1 - shadow).sum(), length, delta=1 + 0.1 * length)

    def test_the_foot_of_a_funnel_sees_the_sky_above_its_sides(self):
        funnel = np.hypot(EAST - 32, SOUTH - 24) * np.tan(np.radians(30))
        node = {"use": "light", "occlusion_reach": 16}
        self.assertAlmostEqual(self.over(funnel, node, "occlusion")[24, 32], 1 - np.sin(np.radians(30)), 4)
        self.assertEqual(self.over(-funnel, node, "occlusion")[24, 32], 1)

    def test_colour_is_the_ground_times_the_sum_of_the_lights(self):
        lamp = {"use": "light", "in": "land", "colour": "paint", "exposure": 0.5}
        lamp.update(sun_colour=[1, 1, 0], sky_colour=[0, 1, 1])
        nodes = {"land": HILLS, "paint": {"use": "ramp", "in": "land"}, "lit": lamp}
        names = ("paint", "lit", "lit.sun", "lit.shadow", "lit.occlusion")
        paint, lit, sun, shadow, sky = (self.field(nodes, node=name, cell=8) for name in names)
        self.assertLess(shadow.min(), 0.5)
        np.testing.assert_allclose(
            lit, 0.5 * paint * np.dstack([sun * shadow, sun * shadow + sky, sky]), atol=1e-6
        )


class Splat(MapTest):
    def test_later_layers_cover_earlier_ones_and_the_first_takes_the_rest(self):
        layers = {
            "mud": {"colour": [1, 0, 0]},
            "turf": {"colour": [0, 1, 0], "height": [20, 50, 8], "ragged": 0},
            "snow": {"colour": [0, 0, 1], "height": [40, 50, 8], "ragged": 0},
        }
        weights = self.over(EAST, {"use": "splat", "layers": layers})
        expected = [
            [1, 0, 0],
            [0.5, 0.5, 0],
            [0, 1, 0],
            [0, 0.5, 0.5],
            [0, 0, 1],
            [0.25, 0.25, 0.5],
            [1, 0, 0],
        ]
        np.testing.assert_allclose(weights[9, [0, 16, 30, 36, 45, 54, 60]], expected, atol=1e-6)
        np.testing.assert_allclose(
            self.over(EAST, {"use": "splat", "layers": layers}, "colour"), weights, atol=1e-6
        )

    def test_every_rule_reads_its_own_measure(self):
        nodes = {"land": HILLS, "a": {**HILLS, "amplitude": 1}, "b": {**HILLS, "amplitude": 1}}
        wide = self.field(nodes, size=(67, 51), origin=(-4, -4), cell=4).astype(float)
        south, east = np.gradient(wide, 4)
        around = wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:]
        measures = {
            "slope": np.degrees(np.arctan(np.hypot(east, south)))[INNER],
            "curvature": (4 * wide[INNER] - around) / 16,
            "flow": self.field(nodes, node="a", cell=4),
            "moisture": self.field(nodes, node="b", cell=4),
        }
        for rule, values in measures.items():
            low = float(np.mean(values))
            layers = {"under": {}, "over": {rule: [low, 1000, 0]}}
            nodes["cover"] = {"use": "splat", "in": "land", "flow": "a", "moisture": "b", "layers": layers}
            over = self.field(nodes, node="cover", cell=4)[:, :, 1]
            self.assertLess((over != (values >= low)).mean(), 0.002, rule)

    def test_a_noise_rule_covers_about_its_share_within_the_mask(self):
        layers = {"under": {}, "over": {"noise": [0, 0.3, 0], "wavelength": 16, "mask": "west"}}
        nodes = {
            "land": HILLS,
            "west": self.image([[1] * 256 + [0]]),
            "cover": {"use": "splat", "in": "land"},
        }
        nodes["cover"]["layers"] = layers
        over = self.field(nodes, node="cover", size=(300, 256))[:, :, 1]
        self.assertAlmostEqual(over[:, :256].mean(), 0.3, delta=0.07)
        self.assertFalse(over[:, 256:].any())

    def test_the_default_layers_all_appear_and_sum_to_one(self):
        land = {"use": "perlin", "wavelength": 9000, "amplitude": 5000, "octaves": 3}
        weights = self.field({"land": land, "cover": {"use": "splat", "in": "land"}}, node="cover", cell=400)
        np.testing.assert_allclose(weights.sum(axis=2), 1, atol=2e-7)
        self.assertGreaterEqual(weights.min(), 0)
        self.assertTrue((weights.max(axis=(0, 1)) > 0.9).all())

    def test_mistakes_are_named(self):
        for layers, words in (
            ({"a": {}, "b": {"flow": [0, 1]}}, "`flow` input"),
            ({"a": {}, "b": {"slope": [50, 10]}}, "[low, high]"),
            ({"a": {"slope": [0, 10]}, "b": {}}, "takes no `slope`"),
            ({"wet sand": {}}, "letters, digits"),
        ):
            self.assertIn(words, self.refusal({"use": "splat", "layers": layers}))
