"""The heightmap and texture exporters, read back by GDAL, pngcheck, Pillow and OpenEXR."""

import subprocess

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from rasters import AWKWARD_SIZES, RasterTest, manifest, read_exr, read_grid, tilted
from rasters import needs_exr_tools, needs_gdal, needs_pngcheck


def heightmap(path, **params):
    return {"use": "heightmap", "path": path, **params}


def pixels(path):
    with Image.open(path) as picture:
        return np.array(picture)


class Heightmap(RasterTest):
    def test_every_level_of_a_ramp_survives_each_16_bit_format(self):
        ramp = np.arange(65536).reshape(128, 512)
        out = self.export_land(ramp, [heightmap(f"h.{kind}") for kind in ("png", "r16", "raw")])
        assert_array_equal(pixels(out / "h.png"), ramp)
        self.assertEqual((out / "h.r16").read_bytes(), ramp.astype("<u2").tobytes())
        self.assertEqual((out / "h.raw").read_bytes(), ramp.astype("<u2").tobytes())

    @needs_gdal
    def test_the_manifest_range_rebuilds_heights_within_half_a_step(self):
        for size in AWKWARD_SIZES:
            land = tilted(*size)
            out = self.export_land(land, [heightmap("h.png")])
            self.assertEqual(manifest(out)["h.png"]["range"], [100, 800])
            assert_allclose(100 + read_grid(out / "h.png") * 700 / 65535, land, atol=0.501 * 700 / 65535)

    def test_byte_order_and_row_order(self):
        land = np.random.default_rng(1).integers(0, 65536, (150, 7))
        turned = {"range": [0, 65535], "byte_order": "big", "row_order": "south-first"}
        out = self.export_land(land, [heightmap(f"h.{kind}", **turned) for kind in ("raw", "r32", "png")])
        self.assertEqual((out / "h.raw").read_bytes(), land[::-1].astype(">u2").tobytes())
        self.assertEqual((out / "h.r32").read_bytes(), land[::-1].astype(">f4").tobytes())
        assert_array_equal(pixels(out / "h.png"), land[::-1])
        entry = manifest(out)["h.raw"]
        self.assertEqual((entry["byte_order"], entry["row_order"]), ("big", "south-first"))

    @needs_exr_tools
    def test_exr_holds_metres_exactly(self):
        for size in AWKWARD_SIZES:
            out = self.export_land(tilted(*size), [heightmap("h.exr")])
            assert_array_equal(read_exr(out / "h.exr", *size, 1)[:, :, 0], tilted(*size))

    def test_tiles_rejoin_into_the_whole_on_one_range(self):
        land = tilted(97, 65)
        for overlap in (0, 1):
            tiles = heightmap("t_{x}_{y}.png", tile=33, overlap=overlap)
            out = self.export_land(land, [heightmap("whole.png"), tiles], out=f"out{overlap}")
            whole = pixels(out / "whole.png")
            self.assertEqual(len(list(out.glob("t_*"))), 6)
            for x, y in np.ndindex(3, 2):
                west, north = x * (33 - overlap), y * (33 - overlap)
                assert_array_equal(
                    pixels(out / f"t_{x}_{y}.png"), whole[north : north + 33, west : west + 33]
                )
                self.assertEqual(manifest(out)[f"t_{x}_{y}.png"]["range"], [100, 800])
            self.assertLess(pixels(out / "t_0_0.png").max(), 50000)

    def test_clipped_samples_are_counted(self):
        land = tilted(40, 150)
        clipped = np.sum((land < 200.25) | (land > 600.25))
        message = self.messages(self.land_config(land, [heightmap("h.r16", range=[200.25, 600.25])]))
        self.assertIn(f"{clipped} samples were outside", message)
        stored = np.fromfile(self.folder / "out/h.r16", "<u2")
        self.assertEqual((stored[0], stored[-1]), (0, 65535))
        self.assertEqual(self.messages(self.land_config(land, [heightmap("h.r16", range=[100, 800])])), "")

    def test_flat_land_is_stored_as_zero(self):
        out = self.export_land(np.full((3, 5), 12.5), [heightmap("h.png")])
        assert_array_equal(pixels(out / "h.png"), 0)
        self.assertEqual(manifest(out)["h.png"]["range"], [12.5, 12.5])

    def test_mistakes_are_refused_with_their_mend(self):
        for export, arguments, mend in [
            (heightmap("h.tif"), [], "use gis"),
            (heightmap("h.png", tile=8), [], "{x} and {y}"),
            (heightmap("h{x}{y}.png"), [], "add tile"),
            (heightmap("{x}{y}.png", tile=2), [], "between {x} and {y}"),
            (heightmap("h.png", range=[5, 5]), [], "low below high"),
            (heightmap("h.png"), ["--window", "0,0,4,4"], "add range"),
            ({"use": "texture", "bits": 12}, [], "8 or 16"),
        ]:
            self.assertIn(
                mend, self.messages(self.land_config(tilted(25, 25), [export]), *arguments, status=2)
            )


class Compression(RasterTest):
    def patterns(self):
        """Rows that are noise, runs, near and far repeats, and very unevenly used values."""
        random = np.random.default_rng(2)
        noise = random.integers(0, 65536, (70, 1500))
        runs = np.repeat(random.integers(0, 65536, 3000), random.integers(1, 400, 3000))[: 70 * 1500]
        repeats = np.tile(random.integers(0, 65536, (9, 50)), (8, 30))
        uneven = random.geometric(0.5, (70, 1500)) * 257
        return np.vstack([noise, runs.reshape(70, 1500), repeats, uneven, np.zeros((130, 1500), int)])

    def test_any_pattern_comes_back_and_the_bytes_do_not_depend_on_how_they_were_computed(self):
        land = self.patterns()
        export = [heightmap("h.png", range=[0, 65535])]
        plain = self.export_land(land, export, "--threads", "1", "--simd", "scalar", out="plain") / "h.png"
        fast = self.export_land(land, export, "--threads", "3", "--block", "100") / "h.png"
        assert_array_equal(pixels(fast), land)
        self.assertEqual(plain.read_bytes(), fast.read_bytes())

    @needs_pngcheck
    def test_pngcheck_finds_no_error_and_no_colour_chunk(self):
        out = self.export_land(self.patterns(), [heightmap("h.png"), {"use": "texture", "path": "t.png"}])
        report = subprocess.check_output(["pngcheck", "-v", out / "h.png", out / "t.png"], text=True)
        chunks = {line.split()[1] for line in report.splitlines() if line.startswith("  chunk")}
        self.assertEqual(chunks, {"IHDR", "IDAT", "IEND"})


class Texture(RasterTest):
    def texture(self, node, size, **params):
        exports = [{"use": "texture", "in": "source", "path": "t.png", **params}]
        return self.export({"world": {"size": size}, "nodes": {"source": node}, "export": exports}) / "t.png"

    @needs_gdal
    def test_colours_are_stored_in_srgb(self):
        light = np.linspace(0, 1, 60 * 50 * 3, dtype="f4").reshape(50, 60, 3) ** 3
        light.tofile(self.folder / "light.r32")
        node = {"use": "image", "path": "light.r32", "size": [60, 50], "as": "colour"}
        encoded = np.where(
            light <= 0.0031308, 12.92 * light, 1.055 * light.astype(float) ** (1 / 2.4) - 0.055
        )
        for bits in (8, 16):
            stored = read_grid(self.texture(node, [60, 50], bits=bits))
            assert_allclose(stored, encoded * (2**bits - 1), atol=0.53)

    def test_a_picture_comes_through_unchanged(self):
        picture = np.random.default_rng(3).integers(0, 256, (40, 70, 3), "u1")
        Image.fromarray(picture).save(self.folder / "in.png")
        colour = self.texture({"use": "image", "path": "in.png", "as": "colour"}, [70, 40])
        assert_array_equal(pixels(colour), picture)
        mask = self.texture({"use": "image", "path": "in.png", "as": "mask", "channel": "blue"}, [70, 40])
        assert_array_equal(pixels(mask), picture[:, :, 2])

    def test_layers_go_four_to_a_file_and_sum_to_255(self):
        layers = [{"name": f"l{i}", "height": [100 * i, 9000, 250]} for i in range(1, 6)]
        nodes = {"ground": {"use": "splat", "in": "land", "layers": [{"name": "base"}, *layers]}}
        exports = [
            {"use": "texture", "in": "ground", "path": "s.png"},
            heightmap("s.r32", **{"in": "ground"}),
        ]
        out = self.export_land(tilted(50, 40), exports, nodes=nodes)
        stored = np.dstack([pixels(out / "s.png"), pixels(out / "s_2.png")])
        assert_array_equal(stored.sum(axis=2), 255)
        assert_allclose(stored[:, :, :6], 255 * self.floats("s.r32", (50, 40)), atol=1)
