"""The `plant` mesher, and the textures that `material` bakes."""

import unittest

import numpy as np
from PIL import Image

from meshes import Glb, face_normals
from support import BUILD, SOURCE, TarnTest

needs_material = unittest.skipUnless((BUILD / "lib/tarn/plugins/material.so").exists(), "needs OpenGL")


def to_linear(texels):
    share = texels / 255
    return np.where(share <= 0.04045, share / 12.92, ((share + 0.055) / 1.055) ** 2.4)


def to_srgb(linear):
    linear = np.clip(linear, 0, 1)
    return 255 * np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def pieces(mesh):
    """The vertices of each connected piece."""
    labels = np.arange(len(mesh.points))
    while np.ptp(labels[mesh.faces], axis=1).any():
        np.minimum.at(labels, mesh.faces, labels[mesh.faces].min(axis=1, keepdims=True))
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def rings(mesh, piece):
    """The middles of a piece's rows of equal v, from its stalk or its root on."""
    v = mesh.TEXCOORD_0[piece, 1]
    return np.array(
        [np.unique(mesh.points[piece[v == row]], axis=0).mean(axis=0) for row in np.unique(v)[::-1]]
    )


class PlantTest(TarnTest):
    def grow(self, *arguments, exports=(), out="out", **parameters):
        scene = {
            "world": {"size": [2, 2]},
            "nodes": {"tree": {"use": "plant", "texture_size": 16, **parameters}},
            "export": [{"use": "mesh", "in": "tree", "path": "tree.glb"}, *exports],
        }
        return Glb(self.export(scene, *arguments, out=out) / "tree.glb")

    def parts(self, glb, lod):
        return {part.material["name"]: part for part in glb.primitives(lod)}


class Plant(PlantTest):
    def test_every_level_of_every_kind_has_the_size_asked_for(self):
        for kind, height, width in [
            ("conifer", 30, 9),
            ("broadleaf", 12, 10),
            ("bush", 2, 3),
            ("grass", 1, 1),
            ("broadleaf", 10, 30),
            ("broadleaf", 24, 5),
            ("conifer", 12, 20),
            ("conifer", 1, 0.6),
        ]:
            glb = self.grow(kind=kind, height=height, width=width)
            counts = []
            for lod in range(3):
                points = np.concatenate([part.points for part in glb.primitives(lod)])
                counts.append(sum(len(part.faces) for part in glb.primitives(lod)))
                with self.subTest(kind=kind, height=height, lod=lod):
                    slack = 0.2 if lod else 0.1  # coarser levels have larger cards
                    self.assertAlmostEqual(points[:, 1].max() / height, 1, delta=slack)
                    self.assertAlmostEqual(
                        np.ptp(points[:, ::2], axis=0).mean() / width, 1, delta=1.5 * slack
                    )
            self.assertGreater(min(part.points[:, 1].min() for part in glb.primitives(0)), -0.1 * height)
            self.assertTrue(counts[0] >= 2 * counts[1] >= 4 * counts[2], counts)

    def test_a_sapling_has_fewer_leaves_than_a_grown_tree(self):
        for kind in ("conifer", "broadleaf"):
            young, grown = (self.parts(self.grow(kind=kind, height=h), 0)["leaf"] for h in (2, 25))
            self.assertLess(2 * len(young.faces), len(grown.faces))

    def test_no_level_has_a_gap(self):
        glb = self.grow(kind="broadleaf", branches=0.3, leaves=0.4, bend=4)
        for lod in range(3):
            bark, leaf = (self.parts(glb, lod)[name] for name in ("bark", "leaf"))
            axes = [rings(bark, piece) for piece in pieces(bark)]
            starts, ends = np.vstack([axis[:-1] for axis in axes]), np.vstack([axis[1:] for axis in axes])
            owners = np.repeat(range(len(axes)), [len(axis) - 1 for axis in axes])
            joints = [axis[0] for axis in axes] + [rings(leaf, piece)[0] for piece in pieces(leaf)]
            gaps = []
            for own, joint in enumerate(joints):
                along = np.sum((joint - starts) * (ends - starts), axis=1) / np.sum(
                    (ends - starts) ** 2, axis=1
                )
                nearest = starts + np.clip(along, 0, 1)[:, None] * (ends - starts)
                gaps.append(np.linalg.norm(nearest - joint, axis=1)[owners != own].min() * (joint[1] > 0))
            self.assertGreater(len(gaps), 50)
            self.assertLess(max(gaps), 1e-4, f"level {lod}")

    def test_levels_map_the_bark_alike(self):
        glb = self.grow(kind="conifer", branches=0.1, bend=0)
        lines = []
        for lod in range(3):
            bark = self.parts(glb, lod)["bark"]
            trunk = max(pieces(bark), key=len)
            lines.append(np.polyfit(bark.points[trunk, 1], bark.TEXCOORD_0[trunk, 1], 1))
            np.testing.assert_allclose(np.ptp(bark.TEXCOORD_0[trunk, 0]), 2)
        np.testing.assert_allclose(lines[1:], [lines[0]] * 2, rtol=1e-4)

    def test_wood_faces_outward(self):
        bark = self.parts(self.grow(kind="broadleaf"), 0)["bark"]
        agreement = np.sum(face_normals(bark) * bark.NORMAL[bark.faces].sum(axis=1), axis=1)
        self.assertGreater(np.mean(agreement > 0), 0.99)

    def test_wind_weight_rises_from_zero_at_the_root(self):
        for kind in ("conifer", "broadleaf", "bush", "grass"):
            parts = self.grow(kind=kind, height=4, bend=0).primitives()
            heights = np.concatenate([part.points[:, 1] for part in parts])
            weights = np.concatenate([part.TEXCOORD_1[:, 0] for part in parts])
            self.assertLess(weights[heights < 1e-4].max(), 1e-6)
            self.assertTrue(0.6 < weights[heights.argmax()] <= 1)

    def test_the_seed_alone_picks_the_plant(self):
        first, again, other = (
            self.grow(*arguments, out=f"out{index}").binary
            for index, arguments in enumerate([(), ("--threads", 2, "--simd", "scalar"), ("--seed", 5)])
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)

    def test_no_leaves_makes_a_bare_tree(self):
        self.assertEqual(list(self.parts(self.grow(leaves=0), 0)), ["bark"])


@needs_material
class Material(PlantTest):
    def test_baked_textures_match_a_reference(self):
        plain = self.grow(kind="broadleaf", texture_size=64, out="plain")
        looks = {"leaf": (-70, 1.8, 0.3), "bark": (25, 0.5, 0.75)}
        names = [f"{material}_{knob}" for material in looks for knob in ("hue", "brightness", "roughness")]
        knobs = dict(zip(names, sum(looks.values(), ())))
        bake = {"use": "material", "in": "tree", "path": "oak.png"}
        adjusted = self.grow(kind="broadleaf", texture_size=64, exports=[bake], **knobs)
        for name, (hue, brightness, roughness) in looks.items():
            painted = plain.picture(self.parts(plain, 0)[name].material)
            colour, grey, angle = to_linear(painted[..., :3]), np.ones(3) / 3**0.5, np.radians(hue)
            turned = colour * np.cos(angle) + np.cross(grey, colour) * np.sin(angle)
            turned += grey * (colour @ grey)[..., None] * (1 - np.cos(angle))
            expected = np.dstack([to_srgb(turned * brightness), painted[..., 3]])
            self.assertGreater(np.abs(expected - painted).max(), 20)
            np.testing.assert_allclose(
                Image.open(self.folder / f"out/oak_{name}_albedo.png"), expected, atol=0.51
            )
            np.testing.assert_allclose(
                adjusted.picture(self.parts(adjusted, 0)[name].material), expected, atol=0.51
            )

            rough = roughness + (1 - roughness) * np.maximum(0.5 - 2 * colour.sum(axis=2), 0)
            np.testing.assert_allclose(
                Image.open(self.folder / f"out/oak_{name}_roughness.png"), 255 * rough, atol=0.51
            )


class ShippedConfigs(TarnTest):
    def export_shipped(self, name, *arguments):
        self.tarn("export", SOURCE / "configs" / f"{name}.yaml", "-o", "out", *arguments)
        return self.folder / "out"

    def test_the_forest_exports_its_trees(self):
        out = self.export_shipped("forest", "--set", "world.size=[129,129]")
        rows = (out / "trees.csv").read_text().splitlines()[1:]
        self.assertGreater(len(rows), 1000)
        self.assertEqual(
            {node["name"] for node in Glb(out / "forest.glb").json["nodes"]},
            {row.split(",")[0] for row in rows},
        )

    @needs_material
    def test_the_plants_export_with_baked_textures(self):
        out = self.export_shipped("plant")
        self.assertEqual((len(list(out.glob("*.glb"))), len(list(out.glob("oak_*.png")))), (4, 4))


if __name__ == "__main__":
    unittest.main()
