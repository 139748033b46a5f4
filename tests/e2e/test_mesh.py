"""The mesh and model exporters, read back by other people's code and by readers of our own."""

import json
import os
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
from PIL import Image

import meshes
from meshes import Glb, needs_assimp, needs_model, needs_validator, read_glb, read_obj, read_stl
from support import TarnTest

CELL = 2
PAINT = {"use": "ramp", "in": "land"}
TREE = {"tree": {"use": "plant", "texture_size": 32, "branches": 0.3}}


def rough_land(width, height):
    """Seeded bumps, with four different corners."""
    heights = np.random.default_rng(5).uniform(0, 6, (height, width)).astype("f4")
    heights[0, 0], heights[0, -1], heights[-1, 0], heights[-1, -1] = 10, 20, 30, 40
    return heights


class MeshTest(TarnTest):
    def terrain(self, heights, exports, *arguments, nodes=None, out="out"):
        world = {"cell": CELL, "size": list(heights.shape[::-1])}
        config = {
            "world": world,
            "nodes": {"land": self.image(heights), **(nodes or {})},
            "export": [{"use": "mesh", "in": "land", **entry} for entry in exports],
        }
        return self.export(config, *arguments, out=out)

    def plant(self, *exports):
        entries = [{"use": "mesh", "in": "tree", **entry} for entry in exports]
        return self.export({"world": {"size": [2, 2]}, "nodes": TREE, "export": entries})

    def assert_is_land(self, mesh, heights, tolerance=1e-4):
        """Every sample is a vertex in its own place, and the faces cover the map once, facing up."""
        columns, rows = (np.rint(mesh.points[:, axis] / CELL).astype(int) for axis in (0, 2))
        expected = np.stack([columns * CELL, heights[rows, columns], rows * CELL], axis=1)
        np.testing.assert_allclose(mesh.points, expected, rtol=0, atol=tolerance)
        self.assertEqual(set(zip(rows, columns)), set(np.ndindex(heights.shape)))
        np.testing.assert_allclose(meshes.face_normals(mesh)[:, 1], CELL**2, rtol=1e-4)
        self.assertEqual(len(mesh.faces), 2 * (heights.shape[0] - 1) * (heights.shape[1] - 1))


class Terrain(MeshTest):
    def test_corners_and_winding_hold_for_wide_tall_and_tiny_worlds(self):
        for width, height in (97, 33), (33, 97), (2, 2):
            with self.subTest(width=width):
                heights = rough_land(width, height)
                out = self.terrain(heights, [{"path": "a.glb"}, {"path": "a.obj"}], out=f"out{width}")
                self.assert_is_land(read_glb(out / "a.glb"), heights)
                self.assert_is_land(read_obj(out / "a.obj"), heights)

    @needs_assimp
    def test_assimp_reads_the_same_land(self):
        heights = rough_land(13, 7)
        out = self.terrain(heights, [{"path": f"a.{kind}"} for kind in ("glb", "obj", "stl")])
        self.assert_is_land(meshes.read_by_assimp(out / "a.glb"), heights)
        self.assert_is_land(meshes.read_by_assimp(out / "a.obj"), heights)
        self.assertEqual(meshes.open_edges(meshes.read_by_assimp(out / "a.stl")), [])

    def test_normals_lean_downhill(self):
        rows, columns = np.mgrid[:9, :11]
        mesh = read_glb(self.terrain(2.0 * columns + rows, [{"path": "a.glb"}]) / "a.glb")
        inner = ((mesh.points > 0) & (mesh.points < [20, np.inf, 16])).all(axis=1)
        np.testing.assert_allclose(mesh.NORMAL[inner] - np.array([-1, 1, -0.5]) / 1.5, 0, atol=1e-6)

    def test_each_vertex_lies_on_the_middle_of_its_own_texel(self):
        heights = rough_land(21, 150) * 60
        exports = [{"path": name, "colour": "paint"} for name in ("a.glb", "a.obj")]
        exports.append({"use": "texture", "in": "paint", "path": "paint.png"})
        out = self.terrain(heights, exports, nodes={"paint": PAINT})
        expected = np.array(Image.open(out / "paint.png")).astype(int)
        self.assertGreater(expected.std(), 10)

        glb, obj = read_glb(out / "a.glb"), read_obj(out / "a.obj")
        np.testing.assert_allclose(glb.TEXCOORD_0 * [21, 150] - 0.5, glb.points[:, ::2] / CELL, atol=1e-3)
        np.testing.assert_allclose(Glb(out / "a.glb").picture(glb.material), expected, atol=1)
        from_top = obj.corner_uvs * [1, -1] + [0, 1]
        np.testing.assert_allclose(
            from_top * [21, 150] - 0.5, obj.points[obj.faces][..., ::2] / CELL, atol=1e-3
        )
        picture = (out / obj.rows("mtllib")[0][0]).read_text().split("map_Kd ")[1].strip()
        np.testing.assert_allclose(np.array(Image.open(out / picture)), expected, atol=1)

    def test_triangles_are_ordered_for_the_vertex_cache(self):
        nodes = {"ground": {"use": "tin", "in": "land", "error": 0.5}}
        out = self.terrain(rough_land(65, 65), [{"in": "ground", "path": "a.glb"}], nodes=nodes)
        faces = read_glb(out / "a.glb").faces
        fetched = []
        for vertex in faces.ravel().tolist():
            if vertex not in fetched[-16:]:
                fetched.append(vertex)
        self.assertLess(len(fetched) / len(faces), 0.8)

    def test_a_far_world_gets_a_local_origin(self):
        for origin, given, start in (
            ([-10000, 64], {}, [-10000, 64]),
            ([10**7, -(10**7)], {}, [0, 0]),
            ([10**7, -(10**7)], {"origin": [10**7 - 100, -(10**7)]}, [100, 0]),
        ):
            config = {
                "world": {"cell": 0.25, "size": [9, 5], "origin": origin},
                "nodes": {"land": {"use": "perlin", "wavelength": 3, "amplitude": 1}},
                "export": [
                    {"use": "mesh", "in": "land", "path": f"a.{k}", **given} for k in ("glb", "obj", "stl")
                ],
            }
            out = self.export(config)
            for mesh in read_glb(out / "a.glb"), read_obj(out / "a.obj"), read_stl(out / "a.stl"):
                np.testing.assert_array_equal(np.unique(mesh.points[:, 0]), start[0] + np.arange(9) / 4)
                np.testing.assert_array_equal(np.unique(mesh.points[:, 2]), start[1] + np.arange(5) / 4)
            for entry in json.loads((out / "manifest.json").read_text())["files"]:
                if not entry["path"].endswith(".mtl"):
                    self.assertEqual(np.add(entry["mesh_origin"], start).tolist(), origin)

    def test_names_stay_text(self):
        name, stem = 'höhe "1" <b>\\ #v %s', 'höhe "1" #v'
        nodes = {name: {"use": "lod-skirt", "in": "land"}, "paint": PAINT}
        exports = [{"in": name, "colour": "paint", "path": f"{stem}.{kind}"} for kind in ("glb", "obj")]
        out = self.terrain(rough_land(3, 3), [*exports, {"path": "plain.glb"}], nodes=nodes)
        self.assertEqual(Glb(out / f"{stem}.glb").json["nodes"][0]["name"], name)
        self.assertEqual(Glb(out / "plain.glb").json["nodes"][0]["name"], "land")
        obj = read_obj(out / f"{stem}.obj")
        self.assertEqual(obj.rows("o"), [["höhe__1___b____v__s"]])
        ((library,),) = obj.rows("mtllib")
        self.assertRegex(library, r"^höhe[\w]+\.mtl$")
        self.assertTrue((out / (out / library).read_text().split("map_Kd ")[1].strip()).is_file())

    def test_bytes_do_not_depend_on_threads_or_blocks(self):
        nodes = {"paint": PAINT, "ground": {"use": "tin", "in": "land", "lods": 2}}
        exports = [{"in": "ground", "colour": "paint", "path": "{x}_{y}.glb", "tile": 70, "quantise": True}]
        first, second = (
            self.terrain(rough_land(90, 80), exports, *options, nodes=nodes, out=options[1])
            for options in (("--threads", "1"), ("--threads", "3", "--block", "32"))
        )
        for name in "0_0.glb", "1_0.glb", "0_1.glb", "1_1.glb":
            self.assertEqual((first / name).read_bytes(), (second / name).read_bytes())

    def test_mistakes_are_named(self):
        nodes = {"land": {"use": "perlin"}, "paint": PAINT, **TREE}
        for entry, words in (
            ({"path": "a.fbx"}, "use model"),
            ({"path": "a.obj", "quantise": True}, "only .glb"),
            ({"path": "a.glb", "base": 0}, "only for .stl"),
            ({"path": "a.glb", "tile": 5}, "{x} and {y}"),
            ({"path": "{x}{y}.glb", "tile": 1}, "at least 2"),
            ({"path": "{x}{y}.stl", "tile": 5}, "add base"),
            ({"path": "a.stl", "base": 5000}, "set base below"),
            ({"path": "a.stl", "colour": "paint"}, "no colour"),
            ({"in": "tree", "path": "a.stl"}, "not solid"),
            ({"in": "tree", "path": "a.obj", "wind": "uv"}, "use wind: color"),
        ):
            with self.subTest(words):
                export = [{"use": "mesh", "in": "land", **entry}]
                config = self.config({"world": {"size": [9, 9]}, "nodes": nodes, "export": export})
                self.assertIn(words, self.tarn("export", config, status=2).stderr)


class Tiles(MeshTest):
    def tiles(self, heights, mesher="lod-skirt", **options):
        nodes = {"ground": {"use": mesher, "in": "land", "lods": 3}}
        entry = {"in": "ground", "path": "{x}_{y}.glb", "tile": 17, **options}
        return self.terrain(heights, [entry], nodes=nodes, out=mesher)

    def test_neighbours_meet_and_skirts_cover_every_gap_between_levels(self):
        for mesher in "lod-skirt", "tin":
            out = self.tiles(rough_land(40, 30), mesher)
            for names, axis in (("0_0", "1_0"), 0), (("1_0", "1_1"), 2):
                tiles = [[read_glb(out / f"{name}.glb", lod) for lod in range(3)] for name in names]
                tops = [[meshes.outline(meshes.surface(mesh), axis, 32) for mesh in tile] for tile in tiles]
                for ours, theirs in zip(*tops):
                    np.testing.assert_array_equal(ours, theirs)
                along = tops[0][0][:, 2 - axis]
                lines = np.array([np.interp(along, top[:, 2 - axis], top[:, 1]) for top in tops[0]])
                self.assertGreater(np.ptp(lines, axis=0).max(), 1)
                for mesh in tiles[0] + tiles[1]:
                    pairs = meshes.outline(mesh, axis, 32).reshape(-1, 2, 3)
                    hem = np.interp(along, pairs[:, 0, 2 - axis], pairs[:, :, 1].min(axis=1))
                    self.assertTrue((hem < lines.min(axis=0)).all())

    def test_skirts_face_outward(self):
        for mesher in "lod-skirt", "tin":
            mesh = read_glb(self.tiles(rough_land(17, 17), mesher) / "0_0.glb")
            normals = meshes.face_normals(mesh)
            outward = (normals * (mesh.points[mesh.faces].mean(axis=1) - 16)).sum(axis=1)
            self.assertGreater(outward[normals[:, 1] == 0].min(), 0)

    def test_levels_share_a_file_or_have_one_each(self):
        out = self.tiles(rough_land(17, 17))
        document = Glb(out / "0_0.glb").json
        self.assertEqual(document["scenes"], [{"nodes": [0]}])
        self.assertEqual(document["nodes"][0]["extensions"], {"MSFT_lod": {"ids": [1, 2]}})
        self.tiles(rough_land(17, 17), path="{x}_{y}_lod{lod}.obj")
        for lod, cells in enumerate((16, 8, 4)):
            self.assertEqual(len(read_obj(out / f"0_0_lod{lod}.obj").faces), 2 * cells**2 + 8 * cells)

    def test_quantised_tiles_share_one_grid_even_where_a_spire_overflows_it(self):
        heights = rough_land(40, 17) / 4 + 1234.567
        heights[8, 24] = 9000
        out = self.tiles(heights, quantise=True)
        tiles = [read_glb(out / f"{column}_0.glb") for column in range(3)]
        self.assertEqual([tile.POSITION.dtype.name for tile in tiles], ["uint16", "float32", "uint16"])
        tops = [meshes.surface(tile) for tile in tiles]
        for west, east, place in (0, 1, 32), (1, 2, 64):
            np.testing.assert_array_equal(*(meshes.outline(tops[i], 0, place) for i in (west, east)))
        self.assert_is_land(tops[0], heights[:, :17], tolerance=CELL * 16 / 65535)


class Solids(MeshTest):
    def test_an_stl_is_closed_and_holds_the_volume_under_the_land(self):
        rows, columns = np.mgrid[:12, :19]
        nodes = {"ground": {"use": "tin", "in": "land", "lods": 2}}
        exports = [
            {"path": "grid.stl", "base": -5},
            {"path": "tin.stl", "in": "ground", "base": -5, "up": "z"},
        ]
        out = self.terrain(1.0 * columns + 2 * rows, exports, nodes=nodes)
        for name in "grid.stl", "tin.stl":
            solid = read_stl(out / name)
            normals = meshes.face_normals(solid)
            self.assertEqual(meshes.open_edges(solid), [])
            self.assertAlmostEqual((solid.points[solid.faces[:, 0]] * normals).sum() / 6, 36 * 22 * (20 + 5))
            np.testing.assert_allclose(
                solid.normals, normals / np.linalg.norm(normals, axis=1)[:, None], atol=1e-6
            )
        self.assertIn([36, -22, 40], solid.points.tolist())

    def test_rough_and_flat_tiles_are_closed(self):
        heights = rough_land(20, 9)
        heights[:, 8:] = 3
        nodes = {"ground": {"use": "tin", "in": "land"}}
        out = self.terrain(
            heights, [{"in": "ground", "path": "{x}{y}.stl", "tile": 9, "base": -1}], nodes=nodes
        )
        for column in range(3):
            self.assertEqual(meshes.open_edges(read_stl(out / f"{column}0.stl")), [])


class Plants(MeshTest):
    def test_each_level_has_one_textured_mesh_for_each_material(self):
        glb = Glb(self.plant({"path": "a.glb"}) / "a.glb")
        levels = [glb.primitives(lod) for lod in range(3)]
        counts = [sum(len(part.faces) for part in level) for level in levels]
        self.assertTrue(counts[0] > counts[1] > counts[2] > 0, counts)
        self.assertEqual(len(glb.json["images"]), 2)
        for level in levels:
            leaves, bark = sorted(level, key=lambda part: part.material["alphaMode"])
            self.assertEqual((bark.material["alphaMode"], leaves.material["alphaMode"]), ("OPAQUE", "MASK"))
            self.assertTrue(leaves.material["doubleSided"])
            self.assertEqual(glb.picture(leaves.material)[..., 3].min(), 0)

    def test_leaves_in_obj_get_their_alpha_as_an_opacity_map(self):
        out = self.plant({"path": "a.obj"})
        (leaf,) = (text for text in (out / "a.mtl").read_text().split("newmtl") if "map_d" in text)
        names = dict(line.split() for line in leaf.splitlines() if line.startswith("map_"))
        colour, opacity = (np.array(Image.open(out / names[key])) for key in ("map_Kd", "map_d"))
        np.testing.assert_array_equal(opacity, colour[..., [3, 3]])

    def test_wind_goes_in_the_second_uv_or_in_red(self):
        out = self.plant(
            {"path": "uv.glb"},
            {"path": "red.glb", "wind": "color"},
            {"path": "calm.glb", "wind": "none"},
            {"path": "{lod}.obj"},
        )
        uv, red, calm = (Glb(out / f"{name}.glb").primitives() for name in ("uv", "red", "calm"))
        weights = np.concatenate([part.TEXCOORD_1[:, 0] for part in uv])
        heights = np.concatenate([part.points[:, 1] for part in uv])
        self.assertEqual(weights[heights.argmin()], 0)
        self.assertGreater(weights[heights.argmax()], 0.5)
        np.testing.assert_array_equal(np.concatenate([part.COLOR_0[:, 0] for part in red]), weights)
        np.testing.assert_allclose(read_obj(out / "0.obj").colours[:, 0], weights, atol=1e-4)
        self.assertFalse(hasattr(uv[0], "COLOR_0") or hasattr(red[0], "TEXCOORD_1"))
        self.assertFalse(hasattr(calm[0], "COLOR_0") or hasattr(calm[0], "TEXCOORD_1"))


@needs_validator
class Validator(MeshTest):
    def test_khronos_finds_no_error_or_warning(self):
        nodes = {"paint": PAINT, "ground": {"use": "tin", "in": "land", "lods": 2, "error": 2}, **TREE}
        exports = [
            {"path": "wide_indices.glb"},
            {"path": "{x}{y}.glb", "in": "ground", "tile": 200, "colour": "paint", "quantise": True},
            {"path": "tree.glb", "in": "tree"},
            {"path": "small_tree.glb", "in": "tree", "quantise": True, "wind": "color"},
        ]
        out = self.terrain(rough_land(256, 256), exports, nodes=nodes)
        broken = out / "broken.glb"
        broken.write_bytes((out / "tree.glb").read_bytes().replace(b'"VEC3"', b'"VEC2"', 1))
        *ours, control = meshes.gltf_faults([*sorted(set(out.glob("*.glb")) - {broken}), broken])
        self.assertEqual(ours, [[]] * 7)
        self.assertTrue(control)


@needs_model
class Models(MeshTest):
    KINDS = "fbx", "dae", "x3d"

    def models(self, out="out", **options):
        exports = [
            {"use": "model", "path": f"a&b.{kind}", "colour": "paint", **options} for kind in self.KINDS
        ]
        return self.terrain(rough_land(13, 7), exports, nodes={"paint": PAINT}, out=out)

    @needs_assimp
    def test_land_comes_back_with_its_texture(self):
        out = self.models(origin=[-6, 4])
        for kind in "fbx", "dae":
            with self.subTest(kind):
                mesh = meshes.read_by_assimp(out / f"a&b.{kind}")
                mesh.points -= [6, 0, -4]
                self.assert_is_land(mesh, rough_land(13, 7))
                texels = (mesh.corner_uvs * [1, -1] + [0, 1]) * [13, 7] - 0.5
                np.testing.assert_allclose(texels, mesh.points[mesh.faces][..., ::2] / CELL, atol=1e-3)
                self.assertIn(f"a_b_{kind}_ground.png", (out / f"assimp_{kind}.mtl").read_text())
                self.assertTrue((out / f"a_b_{kind}_ground.png").is_file())

    def test_x3d_holds_the_land_and_names_its_texture(self):
        # Assimp 5.2 cannot read the address of a texture in X3D, so this reads the XML.
        out = self.models(origin=[-6, 4])
        tree = ElementTree.parse(out / "a&b.x3d")

        def numbers(tag, key, width):
            return np.array(tree.find(f".//{tag}").get(key).split(), float).reshape(-1, width)

        points = numbers("Coordinate", "point", 3) + numbers("Transform", "translation", 3) - [6, 0, -4]
        faces = numbers("IndexedFaceSet", "coordIndex", 4).astype(int)[:, :3]
        self.assert_is_land(SimpleNamespace(points=points, faces=faces), rough_land(13, 7))
        self.assertTrue((out / tree.find(".//ImageTexture").get("url").strip('"')).is_file())

    @needs_assimp
    def test_assimp_reads_plain_x3d(self):
        out = self.terrain(rough_land(13, 7), [{"use": "model", "path": "a.x3d"}])
        self.assert_is_land(meshes.read_by_assimp(out / "a.x3d"), rough_land(13, 7))

    @needs_assimp
    def test_a_plant_comes_back_with_all_its_levels(self):
        out = self.plant({"path": "a.obj"}, *({"use": "model", "path": f"a.{kind}"} for kind in self.KINDS))
        expected = read_obj(out / "a.obj")
        for kind in "fbx", "dae":
            with self.subTest(kind):
                mesh = meshes.read_by_assimp(out / f"a.{kind}")
                self.assertEqual(len(mesh.faces), len(expected.faces))
                np.testing.assert_allclose(
                    np.ptp(mesh.points, axis=0), np.ptp(expected.points, axis=0), atol=1e-3
                )

    def test_the_time_of_day_leaves_no_trace(self):
        first = self.models()
        zone = {**os.environ, "TZ": "XXX-13:17"}
        self.tarn("export", self.folder / "config.yaml", "-o", "later", env=zone)
        for kind in self.KINDS:
            self.assertEqual(*((out / f"a&b.{kind}").read_bytes() for out in (first, self.folder / "later")))
