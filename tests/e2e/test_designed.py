"""Designed terrain: inflation, peaks, overlays and level sites."""

import numpy as np
from PIL import Image
from many_fields import ManyFieldsTest
from support import TarnTest

LEVEL = {"use": "constant", "value": 0}
HILLS = {"use": "perlin", "wavelength": 200, "amplitude": 40, "octaves": 4, "seed": 5}


def distances(shape, east, south):
    rows, columns = np.mgrid[: shape[0], : shape[1]]
    return np.hypot(columns - east, rows - south)


def bends(heights):
    """The squared Laplacian at each inner sample."""
    around = heights[:-2, 1:-1] + heights[2:, 1:-1] + heights[1:-1, :-2] + heights[1:-1, 2:]
    return (4.0 * heights[1:-1, 1:-1] - around) ** 2


class DesignedTest(TarnTest):
    def alone(self, generator, *arguments, **options):
        return self.field({"land": generator}, *arguments, **options)

    def on(self, ground, node, others=None, port="", **options):
        """One output of a filter on this ground."""
        nodes = {"ground": ground, "land": {"in": "ground", **node}, **(others or {})}
        return self.field(nodes, node="land" + (port and "." + port), **options)

    def refusal(self, node):
        return self.tarn("explain", self.config({"nodes": {"ground": LEVEL, "land": node}}), status=2).stderr


class DiamondSquare(DesignedTest):
    def test_no_line_of_the_lattice_bends_more_than_the_rest(self):
        heights = self.alone(
            {"use": "diamond-square", "wavelength": 32}, size=(514, 514), origin=(-257, -257)
        )
        folded = bends(heights).reshape(16, 32, 16, 32)
        for by_line in (folded.mean(axis=(0, 1, 2)), folded.mean(axis=(0, 2, 3))):
            self.assertLess(by_line.max() / by_line.min(), 1.25)
        self.assertLess(folded[:, 0, :, 0].mean() / folded.mean(), 1.4)

    def test_no_direction_is_favoured(self):
        heights = self.alone({"use": "diamond-square", "wavelength": 32}, size=(400, 400)).astype(float)
        steps = ((0, 10), (10, 0), (6, 8), (8, 6))  # all ten samples long
        spreads = [(heights[y : y + 390, x : x + 390] - heights[:390, :390]).std() for y, x in steps]
        self.assertLess(max(spreads) / min(spreads), 1.1)

    def test_each_doubling_keeps_the_roughness_share_and_leaves_the_landscape(self):
        node = {"use": "diamond-square", "wavelength": 128, "roughness": 0.4}
        cells = {cell: self.alone(node, cell=cell, size=(512 // cell, 512 // cell)) for cell in (2, 4, 8)}
        finer, coarser = ((cells[cell][::2, ::2] - cells[2 * cell]).std() for cell in (2, 4))
        self.assertAlmostEqual(finer / coarser, 0.4, delta=0.03)
        self.assertLess(coarser, 0.02 * cells[8].std())

    def test_cells_that_do_not_divide_the_wavelength_give_the_same_landscape(self):
        node = {"use": "diamond-square", "wavelength": 256}
        uneven, even = self.alone(node, cell=3, size=(100, 100)), self.alone(node, size=(300, 300))
        self.assertLess(abs(uneven - even[::3, ::3]).max(), 0.01 * np.ptp(even))

    def test_roughness_follows_a_field(self):
        node = {"use": "diamond-square", "wavelength": 16}
        nodes = {"map": self.image([[0.25] * 256 + [0.75]]), "land": {**node, "roughness": "map"}}
        mixed = self.field(nodes, size=(512, 40))
        for roughness, part in ((0.25, slice(0, 128)), (0.75, slice(384, 512))):
            even = self.alone({**node, "roughness": roughness}, size=(512, 40))
            np.testing.assert_array_equal(mixed[:, part], even[:, part])


class Design(DesignedTest):
    GRID = np.random.default_rng(3).uniform(0, 300, (4, 5)).round()

    def test_points_lie_64_cells_apart_with_no_crease_or_spike_between(self):
        grid = np.zeros((5, 6))
        grid[2, 3] = 300
        node = {"use": "design", "altitude": grid.tolist(), "roughness": 0, "position": [-10, 30]}
        heights = self.alone(node, size=(321, 257), cell=2, origin=(-10, 30))
        self.assertEqual(np.unravel_index(heights.argmax(), heights.shape), (128, 192))
        self.assertGreater(heights.max(), 255)
        self.assertAlmostEqual(heights.sum() / 64**2, 300, delta=15)
        # A crease along the grid, as straight lines between the points leave, would bend by 9.
        self.assertLess(bends(heights).max(), 1)

    def test_a_cubic_design_is_inflated_exactly(self):
        def cubic(east, south):
            return 0.3 * east**3 - 2 * east * south + south**2

        south, east = np.mgrid[:13, :13]
        node = {"use": "design", "altitude": cubic(east, south).tolist(), "roughness": [0], "spacing": 16}
        south, east = np.mgrid[80:113, 80:113] / 16
        np.testing.assert_allclose(
            self.alone(node, size=(33, 33), origin=(80, 80)), cubic(east, south), atol=1e-3
        )

    def test_rough_terrain_averages_to_its_design(self):
        grid = np.kron(self.GRID, np.ones((8, 8)))
        node = {"use": "design", "altitude": grid.tolist(), "roughness": [1], "spacing": 8, "amplitude": 20}
        areas = self.alone(node, size=(320, 256)).reshape(4, 64, 5, 64)[:, 8:49, :, 8:49]
        self.assertGreater(areas.std(axis=(1, 3)).min(), 5)
        np.testing.assert_allclose(areas.mean(axis=(1, 3)), self.GRID, atol=5)

    def test_layers_of_any_size_stretch_over_the_map(self):
        node = {
            "use": "design",
            "altitude": np.zeros((2, 9)).tolist(),
            "spacing": 32,
            "roughness": [[0, 0, 1]],
        }
        heights = self.alone(node, size=(257, 33))
        self.assertLess(abs(heights[:, :64]).max(), 0.02)
        self.assertGreater(heights[:, 224:].std(), 0.5)
        for layer in ("roughness", "peaks", "cliffs", "erosion", "lakes"):
            made = self.alone({**node, layer: [[0, 1], [0.5, 0.25]]}, node="land." + layer, size=(257, 33))
            np.testing.assert_allclose(made[::32, ::256], [[0, 1], [0.5, 0.25]], atol=1e-6)
            self.assertTrue(0 <= made.min() and made.max() <= 1)

    def test_painted_layers_equal_typed_ones(self):
        shares = np.array([[0, 51], [255, 102]], "u1")
        Image.fromarray((self.GRID * 100).astype("<u2")).save(self.folder / "high.png")
        Image.fromarray(np.dstack([shares * 0, shares, shares * 0])).save(self.folder / "rough.png")
        images = {
            "altitude": {"path": "high.png", "range": [0, 655.35]},
            "roughness": {"path": "rough.png", "channel": "green"},
        }
        typed = {"altitude": self.GRID.tolist(), "roughness": (shares / 255).tolist()}
        painted = self.alone({"use": "design", "spacing": 16, "images": images})
        np.testing.assert_allclose(painted, self.alone({"use": "design", "spacing": 16, **typed}), atol=1e-3)
        self.assertIn(
            "no layer 'height'", self.refusal({"use": "design", "images": {"height": images["altitude"]}})
        )

    def test_a_design_of_four_billion_samples_needs_little_memory(self):
        Image.fromarray(np.tile(np.arange(1024, dtype="<u2"), (1024, 1))).save(self.folder / "wide.png")
        node = {
            "use": "design",
            "roughness": [0],
            "images": {"altitude": {"path": "wide.png", "range": [0, 65535]}},
        }
        heights = self.alone(node, "--memory", "32M", origin=(64000, 64000))
        np.testing.assert_allclose(heights[7], 1000 + np.arange(65) / 64, atol=1e-3)


class Peaks(DesignedTest):
    SPARSE = {"use": "peaks", "radius": 10, "height": 5, "spacing": 100, "density": 1, "variation": 0}

    def test_each_shape_has_its_volume_and_density_sets_how_many(self):
        # As shares of the cylinder around them: a third, two thirds, and the integral of (1 - t)^3.
        volumes = {"cone": 1 / 3, "hemisphere": 2 / 3, "bump": 1 / 4}
        for (shape, volume), density in zip(volumes.items(), (1, 0.25, 0.6)):
            node = {**self.SPARSE, "shape": shape, "spacing": 10, "density": density}
            heights = self.on(LEVEL, node, size=(300, 300), cell=2, origin=(-300, -300))
            self.assertAlmostEqual(heights.mean() / (density * volume * np.pi * 5), 1, delta=0.08)

    def test_max_never_piles_up(self):
        heights = self.on(LEVEL, {**self.SPARSE, "spacing": 3, "blend": "max"})
        self.assertTrue(4.9 < heights.max() <= 5)

    def test_a_density_field_chooses_whole_peaks_and_a_mask_fades_them(self):
        node = {**self.SPARSE, "shape": "cone", "spacing": 12, "blend": "max"}
        west = {"west": self.image([[1] * 100 + [0]])}
        everywhere = self.on(LEVEL, node, size=(200, 200))
        chosen = self.on(LEVEL, {**node, "density": "west"}, west, size=(200, 200))
        np.testing.assert_array_equal(chosen[:, :85], everywhere[:, :85])
        self.assertFalse(chosen[:, 112:].any())
        self.assertLessEqual(abs(np.diff(chosen)).max(), 0.5001)
        masked = self.on(LEVEL, {**node, "mask": "west"}, west, size=(200, 200))
        np.testing.assert_array_equal(masked, everywhere * (np.arange(200) < 100))

    def test_samples_far_wider_than_the_peaks_still_meet_the_same_ones(self):
        node = {**self.SPARSE, "spacing": 8}
        fine = self.on(LEVEL, node, size=(257, 257), cell=2)
        np.testing.assert_array_equal(self.on(LEVEL, node, size=(9, 9), cell=64), fine[::32, ::32])


class Overlay(DesignedTest):
    PLACE = {"use": "overlay", "position": [70, 64], "radius": 60, "height": 100}
    OUT = distances((129, 141), 70, 64)

    def placed(self, ground=LEVEL, others=None, port="", **params):
        return self.on(ground, {**self.PLACE, **params}, others, port, size=(141, 129))

    def test_every_landform_comes_to_nothing_at_its_rim(self):
        ground = self.alone(HILLS, size=(141, 129))
        for shape in ("mountain", "plateau", "volcano"):
            for blend in ("add", "replace"):
                raised = self.placed(HILLS, shape=shape, blend=blend, roughness=1) - ground
                self.assertFalse(raised[self.OUT >= 60].any())
                self.assertLess(abs(raised[self.OUT > 59]).max(), 0.25)
                self.assertGreater(raised.max(), 60)

    def test_a_mountain_peaks_at_its_position_and_turns_clockwise(self):
        heights = self.placed()
        self.assertEqual((heights.max(), heights[64, 70]), (100, 100))
        turned = self.placed(rotation=90)
        np.testing.assert_allclose(turned[:, 6:135], np.rot90(heights[:, 6:135], -1), atol=1e-3)

    def test_a_plateau_has_a_level_top_and_cliffs(self):
        heights = self.placed(HILLS, shape="plateau", blend="replace", height=60)
        self.assertTrue((heights[self.OUT < 18] == 60).all())
        self.assertGreater(np.hypot(*np.gradient(heights)).max(), np.tan(np.radians(70)))

    def test_a_volcano_has_its_rim_and_caldera(self):
        heights = self.placed(shape="volcano", roughness=0, top=0.3, depth=0.4)
        self.assertAlmostEqual(heights[64, 88], 100, delta=0.5)
        self.assertAlmostEqual(heights[64, 78], 60, delta=0.5)
        self.assertTrue((np.diff(heights[64, 88:130]) < 0).all())

    def test_blends_and_the_mask(self):
        ground = self.alone(HILLS, size=(141, 129))
        share = self.placed(port="mask", shape="plateau")
        half = {"half": {"use": "constant", "value": 0.5}}
        targets = {
            "add": ground + 3,
            "replace": 3,
            "max": np.maximum(ground, 3),
            "min": np.minimum(ground, 3),
        }
        for blend, target in targets.items():
            made = self.placed(HILLS, half, shape="plateau", height=3, blend=blend, mask="half")
            np.testing.assert_allclose(made, ground + (target - ground) * share / 2, atol=1e-4)

    def test_a_stamp_is_moved_scaled_and_turned(self):
        tilt = {"tilt": self.image(np.tile(np.arange(300), (300, 1)))}  # rises to the east
        for radius in (15, 130):
            params = {
                "stamp": "tilt",
                "stamp_position": [150, 150],
                "stamp_radius": radius,
                "stamp_height": 50,
            }
            heights = self.placed(others=tilt, rotation=90, **params)
            expected = 2 * (150 + (np.arange(129)[:, None] - 64) * radius / 60)  # now rises to the south
            self.assertLess(abs(heights - expected)[self.OUT <= 42].max(), 1e-3)
            self.assertFalse(heights[self.OUT >= 60].any())


class OverlayOnTheGpu(ManyFieldsTest):
    def test_every_landform_has_the_cpu_s_bytes(self):
        place = {"use": "overlay", "in": "hills", "position": [48.3, 35], "radius": 40, "rotation": 25}
        forms = {"mountain": "add", "plateau": "max", "volcano": "replace"}
        nodes = {shape: {**place, "shape": shape, "blend": blend} for shape, blend in forms.items()}
        names = [*nodes, *(f"{shape}.mask" for shape in nodes)]
        self.assert_gpu_agrees({"hills": HILLS, **nodes}, names=names)
        self.assertRegex(self.tarn("explain", "config.yaml", "--gpu").stdout, r"volcano .* GPU")


class Flatten(DesignedTest):
    def test_a_site_is_level_at_the_height_of_its_centre_and_eases_out(self):
        tilt = np.fromfunction(lambda south, east: 0.5 * east - 0.25 * south, (129, 129))
        node = {"use": "flatten", "sites": [{"position": [61, 66]}], "radius": 20, "rim": 30}
        heights = self.on(self.image(tilt), node, size=(129, 129))
        mask = self.on(self.image(tilt), node, port="mask", size=(129, 129))
        out = distances(tilt.shape, 61, 66)
        self.assertTrue((heights[out <= 20] == 14).all() and (mask[out <= 20] == 1).all())
        self.assertFalse((heights - tilt)[out >= 50].any() or mask[out >= 50].any())
        self.assertAlmostEqual(mask[66, 96], 0.5, 6)
        np.testing.assert_allclose(heights, tilt + (14 - tilt) * mask, atol=1e-4)
        self.assertLess(bends(heights).max(), 0.3**2)

    def test_a_later_site_lies_over_an_earlier_one_and_the_mask_fades_both(self):
        sites = [{"position": [20, 20], "height": 8}, {"position": [30, 20], "radius": 3, "rim": 0}]
        node = {"use": "flatten", "sites": sites, "radius": 15, "rim": 2, "height": -4}
        np.testing.assert_array_equal(
            self.on(LEVEL, node)[20, [20, 26, 27, 33, 34, 40]], [8, 8, -4, -4, 8, 0]
        )
        quarter = {"quarter": {"use": "constant", "value": 0.25}}
        self.assertEqual(self.on(LEVEL, {**node, "mask": "quarter"}, quarter)[20, 20], 2)

    def test_scattered_sites_are_level_and_as_many_as_the_density_says(self):
        node = {"use": "flatten", "spacing": 40, "radius": 6, "rim": 6, "density": 0.5}
        far = {"size": (400, 400), "cell": 2, "origin": (-3_000_000, 5_000_000)}
        heights, mask = self.on(HILLS, node, **far), self.on(HILLS, node, port="mask", **far)
        within = (mask[:, 1:] == 1) & (mask[:, :-1] == 1)
        self.assertLess(abs(np.diff(heights)[within]).max(), 1e-5)
        self.assertAlmostEqual((mask > 0.5).mean() * 40**2 / (np.pi * 9**2), 0.5, delta=0.08)

    def test_sites_that_would_overlap_are_refused(self):
        self.assertIn("300 m", self.refusal({"use": "flatten", "in": "ground", "spacing": 100}))


class Tiles(DesignedTest):
    def test_nodes_that_read_fields_on_other_levels_give_the_same_bytes_in_any_block(self):
        sites = [{"position": [-90, 10], "radius": 45}, {"position": [40, -30]}]
        nodes = {
            "share": {"use": "perlin", "wavelength": 90, "amplitude": 2, "octaves": 2},
            "base": {"use": "diamond-square", "wavelength": 150, "roughness": "share"},
            "bumps": {"use": "peaks", "in": "base", "radius": 35, "density": "share", "height": "share"},
            "stamped": {
                "use": "overlay",
                "in": "bumps",
                "stamp": "bumps",
                "radius": 120,
                "stamp_radius": 500,
            },
            "level": {
                "use": "flatten",
                "in": "stamped",
                "radius": 9,
                "rim": 12,
                "spacing": 60,
                "sites": sites,
            },
            "land": {"use": "light", "in": "level", "azimuth": 110, "elevation": 15},
        }
        nodes["stamped"].update(rotation=33, mask="share")
        nodes["level"].update(density="share", mask="share")
        place = {"size": (151, 140), "cell": 2, "origin": (-150, -130)}
        whole = self.field(nodes, **place)
        self.assertGreater(whole.std(), 0.05)
        np.testing.assert_array_equal(self.field(nodes, "--block", "19", "--simd", "scalar", **place), whole)
        one = self.field(nodes, size=(1, 1), cell=2, origin=(-76, 12))
        np.testing.assert_array_equal(one[0, 0], whole[71, 37])
