"""The adaptive mesher: its error at every sample, its economy, and its borders."""

import numpy as np
from PIL import Image

import meshes
from support import DATA, TarnTest, needs_data


def hills(width, height, seed=2):
    rows, columns = np.mgrid[:height, :width]
    bumps = np.random.default_rng(seed).normal(0, 0.2, (height, width))
    return (3000 + 9 * np.sin(columns / 7) * np.cos(rows / 5) + bumps).astype("f4")


class Tin(TarnTest):
    def export_tin(self, heights, tin, **entry):
        config = {
            "world": {"cell": 1, "size": list(heights.shape[::-1])},
            "nodes": {"land": self.image(heights), "ground": {"use": "tin", "in": "land", **tin}},
            "export": [{"use": "mesh", "in": "ground", "path": "a.glb", **entry}],
        }
        return self.export(config)

    def mesh(self, heights, error):
        return meshes.read_glb(self.export_tin(heights, {"error": error}) / "a.glb")

    def assert_within(self, mesh, heights, error):
        """The faces point up, cover the map once with no crack, and pass near every sample."""
        areas = meshes.face_normals(mesh)[:, 1] / 2
        self.assertGreater(areas.min(), 0)
        self.assertEqual(areas.sum(), (heights.shape[0] - 1) * (heights.shape[1] - 1))
        rim = sum(np.abs(mesh.points[a] - mesh.points[b])[::2].sum() for a, b in meshes.open_edges(mesh))
        self.assertEqual(rim, 2 * (sum(heights.shape) - 2))
        worst = np.abs(meshes.heights_on_grid(mesh, heights.shape) - heights).max()
        self.assertLessEqual(worst, error + 1e-9)
        return worst

    def test_the_error_holds_at_every_sample(self):
        for size, error in ((97, 33), 1), ((33, 97), 3), ((2, 2), 1), ((2, 40), 0.3), ((19, 14), 0):
            with self.subTest(size=size):
                self.assert_within(self.mesh(hills(*size), error), hills(*size), error)

    def test_cliffs_and_spikes_are_kept(self):
        heights = np.zeros((41, 53), "f4")
        heights[np.add.outer(np.arange(41), np.arange(53)) > 60] = 50
        heights[7, 9], heights[20, 20], heights[0, 30] = 2, -1.01, 1.01
        self.assert_within(self.mesh(heights, 1), heights, 1)

    def test_a_plane_takes_two_triangles(self):
        rows, columns = np.mgrid[:50, :70]
        self.assertEqual(len(self.mesh(0.25 * rows - 3.0 * columns, 0).faces), 2)

    def test_a_map_of_several_squares_is_welded(self):
        for size in (1100, 6), (6, 600):
            self.assert_within(self.mesh(hills(*size), 2), hills(*size), 2)

    def test_each_level_has_twice_the_error(self):
        heights = hills(50, 40)
        out = self.export_tin(heights, {"error": 1, "lods": 3})
        for lod in range(3):
            worst = self.assert_within(meshes.read_glb(out / "a.glb", lod), heights, 2**lod)
            self.assertGreater(worst, 2**lod / 2)

    def test_tiles_share_their_border_vertices_and_normals(self):
        out = self.export_tin(hills(70, 50), {"error": 0.7, "skirt": 0}, path="{x}{y}.glb", tile=33)
        for names, axis, place in (("00", "10"), 0, 32), (("11", "21"), 0, 64), (("10", "11"), 2, 32):
            tiles = [meshes.read_glb(out / f"{name}.glb") for name in names]
            ours, theirs = (
                sorted(np.hstack([tile.points, tile.NORMAL])[tile.points[:, axis] == place].tolist())
                for tile in tiles
            )
            self.assertGreater(len(ours), 3)
            self.assertEqual(ours, theirs)

    @needs_data
    def test_fuji_takes_no_more_triangles_than_delatin_within_a_twentieth(self):
        pixels = np.array(Image.open(DATA / "dem" / "fuji.png"))[..., :3]
        heights = np.pad(pixels @ [65536, 256, 1] / 10 - 10000, (0, 1), "edge").astype("f4")
        self.assertLessEqual(len(self.mesh(heights, 5).faces), 1.05 * 124104)
        coarse = self.mesh(heights, 30)
        self.assertLessEqual(len(coarse.faces), 1.05 * 11122)
        self.assert_within(coarse, heights, 30)
