"""constant, shape, terrace, curve, combine, warp and blur."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from many_fields import ManyFieldsTest

Y, X = np.mgrid[:70, :97].astype(float)
HILLS = {"use": "perlin", "wavelength": 40, "amplitude": 100, "octaves": 3}
PATCH = {"use": "shape", "position": [50, 30], "radius": 30, "fade": 0.5}
# Rises 1 m for each metre east.
RAMP = {
    "use": "shape",
    "shape": "linear",
    "rotation": 270,
    "position": [1024, 0],
    "radius": 2048,
    "easing": "linear",
    "inside": 1024,
    "outside": -1024,
}


def smoothstep(share):
    t = np.clip(share, 0, 1)
    return t * t * (3 - 2 * t)


class Generators(ManyFieldsTest):
    def test_constant_is_its_value(self):
        assert_array_equal(self.field({"land": {"use": "constant", "value": -12.5}}), -12.5)

    def test_shapes_fall_with_distance(self):
        base = {"use": "shape", "position": [10_000_040.5, -9_999_970], "radius": 25}
        nodes = {
            "round": {**base, "fade": 0.4},
            "oval": {**base, "stretch": 2, "rotation": 90, "easing": "linear"},
            "coast": {
                **base,
                "shape": "linear",
                "rotation": 135,
                "easing": "in",
                "inside": 80,
                "outside": -20,
            },
            "square": {**base, "shape": "square", "fade": 0},
        }
        fields = self.fields(nodes, origin=(10_000_000, -10_000_000))
        x, y = (X - 40.5) / 25, (Y - 30) / 25
        assert_allclose(fields["round"], smoothstep((1 - np.hypot(x, y)) / 0.4), atol=2e-6)
        assert_allclose(fields["oval"], np.clip(1 - np.hypot(x / 2, y), 0, 1), atol=2e-6)
        assert_allclose(fields["coast"], 100 * np.clip(1 - (x + y) / 2**0.5, 0, 1) ** 2 - 20, atol=1e-4)
        away = np.maximum(abs(x), abs(y))
        assert_array_equal(fields["square"][away != 1], away[away != 1] < 1)


class Terrace(ManyFieldsTest):
    def profile(self, **parameters):
        nodes = {"ramp": RAMP, "land": {"use": "terrace", "in": "ramp", "step": 20, **parameters}}
        return [
            field[0] for field in self.fields(nodes, cell=0.125, origin=(-400, 0), size=(6400, 1)).values()
        ]

    def test_plateaus_lie_at_multiples_of_the_step_and_the_ramp_is_its_share(self):
        ramp, land = self.profile(ramp=0.25)
        level = np.diff(land) == 0
        assert_allclose(level.mean(), 0.75, atol=0.01)
        assert_array_equal(np.unique(land[1:][level]), np.arange(-400, 401, 20))
        self.assertGreaterEqual(np.diff(land).min(), 0)
        assert_allclose((land - ramp).mean(), 0, atol=0.01)

    def test_offset_raises_the_plateaus_and_no_ramp_makes_walls(self):
        assert_array_equal(np.unique(self.profile(ramp=0, offset=3.0625)[1] % 20), [3.0625])

    def test_uneven_bands_differ_but_never_turn_the_ground_over(self):
        ramp, land = self.profile(uneven=1)
        heights, widths = np.unique(land, return_counts=True)
        self.assertGreater(np.diff(heights[widths > 4]).std(), 4)
        self.assertGreater(np.diff(land).min(), -1e-4)
        self.assertLess(abs(land - ramp).max(), 20)

    def test_octaves_cut_ledges_into_the_ramps(self):
        def steepest_places(land):
            slope = np.diff(land[::4])
            return ((slope[1:-1] > slope[:-2]) & (slope[1:-1] >= slope[2:]) & (slope[1:-1] > 0.2)).sum()

        self.assertEqual(steepest_places(self.profile(ramp=0.8)[1]), 40)
        self.assertEqual(steepest_places(self.profile(ramp=0.8, octaves=2)[1]), 120)

    def test_terraces_fade_with_distance_and_strength(self):
        steps = {"use": "terrace", "in": "hills", "step": 15}
        faded = {**steps, "position": [50, 30], "radius": 30, "fade": 0.4, "strength": 0.5}
        hills, full, faded = self.fields({"hills": HILLS, "full": steps, "faded": faded}).values()
        share = 0.5 * smoothstep((1 - np.hypot(X - 50, Y - 30) / 30) / 0.4)
        assert_allclose(faded, hills + (full - hills) * share, atol=1e-4)


class Curve(ManyFieldsTest):
    def curved(self, **parameters):
        return self.fields({"hills": HILLS, "land": {"use": "curve", "in": "hills", **parameters}}).values()

    def test_remap_goes_on_beyond_its_range_unless_clamped(self):
        hills, land = self.curved(**{"from": [-10, 30], "to": [500, 100]})
        assert_allclose(land, 400 - 10 * hills, atol=1e-3)
        hills, land = self.curved(**{"from": [-10, 30], "clamp": True})
        assert_array_equal(land, np.clip(hills, -10, 30))

    def test_power_keeps_the_ends_and_the_sign(self):
        for power in (3, 0.4):
            hills, land = self.curved(**{"from": [0, 40], "power": power})
            assert_allclose(land, 40 * np.sign(hills) * abs(hills / 40.0) ** power, rtol=5e-6)

    def test_easings(self):
        shapes = {
            "smooth": smoothstep,
            "smoother": lambda t: 6 * t**5 - 15 * t**4 + 10 * t**3,
            "in": lambda t: t**2,
            "out": lambda t: 1 - (1 - t) ** 2,
        }
        for easing, shape in shapes.items():
            hills, land = self.curved(**{"from": [-20, 20], "to": [0, 1], "easing": easing})
            assert_allclose(land, shape(np.clip(hills / 40.0 + 0.5, 0, 1)), atol=3e-6)

    def test_straight_points_are_linear_interpolation(self):
        x, y = np.linspace(-30, 30, 256), np.random.default_rng(1).uniform(0, 9, 256)
        hills, land = self.curved(points=np.stack([x, y], 1).tolist(), smooth=False, clamp=True)
        assert_allclose(land, np.interp(hills, x, y), atol=1e-3)

    def test_smooth_points_are_met_without_overshoot_or_corners(self):
        points = [[10, 0], [30, 2], [40, 50], [60, 50], [80, 10]]
        nodes = {"ramp": RAMP, "land": {"use": "curve", "in": "ramp", "points": points}}
        land = self.field(nodes, cell=0.125, size=(800, 1))[0]
        assert_allclose(land[[8 * x for x, _ in points]], [y for _, y in points], atol=1e-3)
        self.assertLessEqual(land.max(), 50)
        self.assertLess(abs(np.diff(land, 2)).max(), 0.06)
        assert_allclose(land[[0, 720]], [-1, -10], atol=1e-3)

    def test_mistakes_are_named(self):
        mistakes = {
            "must rise": {"points": [[5, 0], [2, 1]]},
            "pairs": {"points": [[0, 1, 2], [3, 4, 5]]},
            "takes the place": {"points": [[0, 0], [1, 1]], "power": 2},
            "both 7": {"from": [7, 7]},
        }
        for words, parameters in mistakes.items():
            self.assertIn(
                words, self.refusal({"a": HILLS, "land": {"use": "curve", "in": "a", **parameters}})
            )


class Combine(ManyFieldsTest):
    def combined(self, operations, **parameters):
        nodes = {
            name: {"use": "combine", "in": "a", "with": "b", "operation": name, **parameters}
            for name in operations
        }
        return self.fields({"a": HILLS, "b": HILLS, **nodes})

    def test_plain_operations_are_exact(self):
        expected = {
            "add": np.add,
            "subtract": np.subtract,
            "multiply": np.multiply,
            "min": np.minimum,
            "max": np.maximum,
            "blend": lambda a, b: b,
        }
        fields = self.combined(expected)
        for name, operation in expected.items():
            assert_array_equal(fields[name], operation(fields["a"], fields["b"]), name)

    def test_smooth_forms_round_only_the_crease(self):
        a, b, lower, higher = self.combined(["smooth-min", "smooth-max"], smoothness=12).values()
        apart = abs(a - b) > 12
        assert_array_equal(lower[apart], np.minimum(a, b)[apart])
        assert_allclose(lower + higher, a + b, atol=1e-4)
        nodes = {
            "ramp": RAMP,
            "land": {"use": "combine", "in": "ramp", "with": 30, "operation": "smooth-max", "smoothness": 12},
        }
        land = self.field(nodes)[0]
        assert_allclose(land[[0, 30, 60]], [30, 32, 60], atol=1e-3)
        self.assertLess(abs(np.diff(land, 2)).max(), 0.1)

    def test_each_channel_of_a_wide_field_is_combined(self):
        nodes = {"hills": HILLS, "patch": PATCH, "bumps": {"use": "normals", "in": "hills"}}
        nodes["land"] = {"use": "combine", "in": "bumps", "with": "patch", "operation": "multiply"}
        expected = self.field(nodes, node="bumps") * self.field(nodes, node="patch")[..., None]
        assert_array_equal(self.field(nodes), expected)
        nodes["land"].update({"in": "patch", "with": "bumps"})
        self.assertIn("channels", self.refusal(nodes))


class Warp(ManyFieldsTest):
    SHIFTS = {"east": {**HILLS, "amplitude": 12}, "south": {**HILLS, "amplitude": 12}}
    WARP = {"use": "warp", "east": "east", "south": "south"}
    CONE = {
        "use": "shape",
        "position": [-60, -40],
        "radius": 400,
        "easing": "linear",
        "inside": 0,
        "outside": 400,
    }
    # A blur of no radius changes nothing, but is regional.
    SOURCES = {**SHIFTS, "cone": CONE, "grid": {"use": "blur", "in": "cone", "radius": 0}}

    def test_values_come_from_the_shifted_place_by_either_path(self):
        warps = {
            "exact": {**self.WARP, "in": "cone", "strength": 2},
            "looked_up": {**self.WARP, "in": "grid", "strength": 2, "limit": 24},
        }
        fields = self.fields({**self.SOURCES, **warps}, cell=2)
        expected = np.hypot(2 * X + 60 + 2 * fields["east"], 2 * Y + 40 + 2 * fields["south"])
        assert_allclose(fields["exact"], expected, atol=2e-4)
        assert_allclose(fields["looked_up"], expected, atol=5e-4)

    def test_limit_and_mask_shorten_the_shift(self):
        for source in ("cone", "grid"):
            fields = self.fields(
                {
                    **self.SOURCES,
                    "patch": PATCH,
                    "land": {**self.WARP, "in": source, "limit": 2.5, "mask": "patch"},
                }
            )
            east, south = (np.clip(fields[name] * fields["patch"], -2.5, 2.5) for name in self.SHIFTS)
            assert_allclose(fields["land"], np.hypot(X + 60 + east, Y + 40 + south), atol=2e-4)

    def test_warps_nest(self):
        nodes = {
            **self.SOURCES,
            "inner": {"use": "warp", "in": "cone", "east": 0.75, "south": -3.5},
            "land": {**self.WARP, "in": "inner"},
        }
        fields = self.fields(nodes)
        assert_allclose(
            fields["land"], np.hypot(X + 60.75 + fields["east"], Y + 36.5 + fields["south"]), atol=2e-4
        )

    def test_a_regional_input_asks_for_a_limit(self):
        self.fields({**self.SOURCES, "land": {**self.WARP, "in": "grid"}}, size=(5, 5))
        self.assertIn("set `limit`", self.messages)
        self.assertIn(
            "lower `limit`", self.refusal({**self.SOURCES, "land": {**self.WARP, "in": "grid", "limit": 1e6}})
        )


class Blur(ManyFieldsTest):
    def test_a_spike_becomes_a_gaussian_of_the_same_volume(self):
        spike = {"use": "shape", "radius": 0.5, "inside": 1000}
        radii = (3, 9, 21.5, 40, 74)
        nodes = {
            f"blur{i}": {"use": "blur", "in": "spike", "radius": radius} for i, radius in enumerate(radii)
        }
        fields = self.fields(
            {"spike": spike, **nodes}, names=nodes, cell=2, origin=(-160, -160), size=(161, 161)
        )
        y, x = np.mgrid[-160:161:2, -160:161:2]
        for radius, field in zip(radii, fields.values()):
            variance = (radius / 2) ** 2
            assert_allclose(field.sum(), 1000, rtol=1e-4)
            assert_allclose([(field * x * x).sum(), (field * y * y).sum()], 1000 * variance, rtol=1e-3)
            gaussian = 4000 / (2 * np.pi * variance) * np.exp(-(x * x + y * y) / (2 * variance))
            assert_allclose(field, gaussian, atol=0.15 * gaussian.max())

    def test_level_ground_stays_exactly_level(self):
        nodes = {"level": {"use": "constant", "value": 1234.567}, "land": {"use": "blur", "in": "level"}}
        assert_array_equal(self.field(nodes), np.float32(1234.567))

    def test_a_radius_of_too_many_cells_is_refused(self):
        self.assertIn(
            "8192 m", self.refusal({"a": HILLS, "land": {"use": "blur", "in": "a", "radius": 9000}})
        )


class AllFilters(ManyFieldsTest):
    FILTERS = {
        "even": {"use": "terrace", "step": 9},
        "strata": {"use": "terrace", "step": 9, "uneven": 0.8, "octaves": 2, "radius": 200, "seed": 1},
        "power": {"use": "curve", "from": [-50, 50], "power": 2.5, "easing": "smoother"},
        "remap": {"use": "curve", "from": [-50, 50], "to": [3, 700]},
        "clamp": {"use": "curve", "from": [-5, 5], "clamp": True},
        "points": {"use": "curve", "points": [[-20, 0], [0, 4], [10, 90]]},
        "join": {"use": "combine", "with": 5, "operation": "smooth-min"},
        "blur": {"use": "blur", "radius": 7},
    }
    PLAIN = {name: {**node, "in": "hills"} for name, node in FILTERS.items()}
    MASKED = {f"masked_{name}": {**node, "mask": "patch"} for name, node in PLAIN.items()}
    NODES = {"hills": HILLS, "patch": PATCH, **PLAIN, **MASKED}
    WARPS = {
        "moved": {"use": "warp", "in": "strata", "east": "hills", "south": 3.3},
        "cubic": {"use": "warp", "in": "blur", "east": "hills", "south": 3.3, "limit": 20},
        "soft": {"use": "blur", "in": "patch", "radius": 2},
        "linear": {"use": "warp", "in": "soft", "south": "hills", "limit": 20},
    }

    def test_a_mask_fades_each_filter_and_is_exact_at_its_ends(self):
        fields = self.fields(self.NODES)
        hills, patch = fields["hills"], fields["patch"]
        for name in self.FILTERS:
            full, masked = fields[name], fields[f"masked_{name}"]
            self.assertGreater(abs(full - hills).max(), 1, name)
            assert_allclose(masked, hills + (full - hills) * patch, atol=2e-4, err_msg=name)
            assert_array_equal(masked[patch == 0], hills[patch == 0], name)
            assert_array_equal(masked[patch == 1], full[patch == 1], name)

    def test_blocks_and_instruction_sets_agree(self):
        nodes = {**self.NODES, **self.WARPS}
        self.assert_same_bytes(self.fields(nodes), self.fields(nodes, "--simd", "scalar", "--block", 19))

    def test_the_gpu_agrees(self):
        self.assert_gpu_agrees({**self.NODES, **self.WARPS, "level": {"use": "constant", "value": 2}})
