"""Readers for mesh files, written from the formats' specifications, and measures of what they hold."""

import io
import json
import shutil
import struct
import subprocess
import unittest
from types import SimpleNamespace

import numpy as np
from PIL import Image

from support import BUILD, SOURCE

MODULES = SOURCE / "tests" / "node_modules"
COMPONENTS = {5120: "i1", 5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
VALIDATE = """
const validator = require("gltf-validator"), fs = require("fs");
Promise.all(process.argv.slice(1).map(path => validator.validateBytes(new Uint8Array(fs.readFileSync(path)))))
    .then(reports => console.log(JSON.stringify(reports.map(report => report.issues.messages))));
"""
WARNING_SEVERITY = 1

needs_validator = unittest.skipUnless(
    shutil.which("node") and (MODULES / "gltf-validator").is_dir(), "run npm install in tests/"
)
needs_assimp = unittest.skipUnless(shutil.which("assimp"), "needs assimp-utils")
needs_model = unittest.skipUnless((BUILD / "lib/tarn/plugins/model.so").exists(), "needs libassimp-dev")


def gltf_faults(paths):
    """The errors and warnings that Khronos's validator finds in each file."""
    command = ["node", "-e", VALIDATE, *map(str, paths)]
    reports = json.loads(subprocess.run(command, cwd=MODULES.parent, capture_output=True, check=True).stdout)
    return [[issue for issue in report if issue["severity"] <= WARNING_SEVERITY] for report in reports]


class Glb:
    def __init__(self, path):
        content = path.read_bytes()
        (length,) = struct.unpack_from("<I", content, 12)
        self.json = json.loads(content[20:][:length])
        self.binary = content[28:][length:]

    def accessor(self, index):
        entry = self.json["accessors"][index]
        view = self.json["bufferViews"][entry["bufferView"]]
        kind, width = np.dtype(COMPONENTS[entry["componentType"]]), WIDTHS[entry["type"]]
        strides = (view.get("byteStride", kind.itemsize * width), kind.itemsize)
        values = np.ndarray((entry["count"], width), kind, self.binary, view["byteOffset"], strides)
        return values / np.iinfo(kind).max if entry.get("normalized") else values

    def primitives(self, node=0):
        """Each with its attributes, and its `points` in the scene's metres."""
        entry = self.json["nodes"][node]
        found = []
        for primitive in self.json["meshes"][entry["mesh"]]["primitives"]:
            attributes = {name: self.accessor(index) for name, index in primitive["attributes"].items()}
            points = attributes["POSITION"] * np.array(entry["scale"]) + entry["translation"]
            faces = self.accessor(primitive["indices"]).reshape(-1, 3).astype(int)
            material = self.json["materials"][primitive["material"]]
            found.append(SimpleNamespace(points=points, faces=faces, material=material, **attributes))
        return found

    def picture(self, material):
        texture = self.json["textures"][material["pbrMetallicRoughness"]["baseColorTexture"]["index"]]
        view = self.json["bufferViews"][self.json["images"][texture["source"]]["bufferView"]]
        start, length = view["byteOffset"], view["byteLength"]
        return np.array(Image.open(io.BytesIO(self.binary[start:][:length])))


def read_glb(path, node=0):
    (primitive,) = Glb(path).primitives(node)
    return primitive


def read_obj(path):
    """`corner_uvs` has a UV for each corner of each face."""
    lines = [line.split() for line in path.read_text().splitlines() if line.strip()]

    def rows(keyword):
        return [words[1:] for words in lines if words[0] == keyword]

    corners = np.array([[word.split("/")[:2] for word in face] for face in rows("f")], int) - 1
    vertices, uvs = np.array(rows("v"), float), np.array(rows("vt"), float)
    return SimpleNamespace(
        points=vertices[:, :3],
        colours=vertices[:, 3:],
        faces=corners[:, :, 0],
        corner_uvs=uvs[corners[:, :, 1], :2],
        rows=rows,
    )


def read_stl(path):
    content = path.read_bytes()
    facets = np.frombuffer(content, STL_FACET, offset=84)
    assert struct.unpack_from("<I", content, 80) == (len(facets),)
    points, faces = np.unique(facets["corners"].reshape(-1, 3), axis=0, return_inverse=True)
    return SimpleNamespace(points=points.astype(float), faces=faces.reshape(-1, 3), normals=facets["normal"])


def read_by_assimp(path):
    """Whatever Assimp makes of a file, with its nodes' transforms applied."""
    solid = path.suffix == ".stl"
    copy = path.with_name(f"assimp_{path.suffix[1:]}" + (".stl" if solid else ".obj"))
    command = ["assimp", "export", path, copy, "-fstlb" if solid else "-fobj", "-ptv"]
    subprocess.run(command, check=True, capture_output=True)
    return read_stl(copy) if solid else read_obj(copy)


def face_normals(mesh):
    """By the right-hand rule, and twice as long as each face's area."""
    a, b, c = (mesh.points[mesh.faces[:, corner]] for corner in range(3))
    return np.cross(b - a, c - a)


def surface(mesh):
    """The mesh without its upright faces."""
    faces = mesh.faces[np.abs(face_normals(mesh)[:, 1]) > 1e-9]
    used, faces = np.unique(faces, return_inverse=True)
    return SimpleNamespace(points=mesh.points[used], faces=faces.reshape(-1, 3))


def open_edges(mesh):
    """The directed edges that are not matched by exactly one running the other way."""
    edges = [(face[i], face[(i + 1) % 3]) for face in mesh.faces.tolist() for i in range(3)]
    known = set(edges)
    assert len(known) == len(edges), "two faces run along an edge the same way"
    return [edge for edge in edges if edge[::-1] not in known]


def outline(mesh, axis, place):
    """The vertices on an upright plane, in order along it."""
    points = mesh.points[mesh.points[:, axis] == place]
    return points[np.argsort(points[:, 2 - axis], kind="stable")]


def heights_on_grid(mesh, shape, cell=1):
    """The height of a surface above each sample, and NaN where it has no triangle."""
    heights = np.full(shape, np.nan)
    for corners in mesh.points[mesh.faces]:
        x, z = np.rint(corners[:, 0] / cell).astype(int), np.rint(corners[:, 2] / cell).astype(int)
        rows, columns = np.meshgrid(range(z.min(), z.max() + 1), range(x.min(), x.max() + 1), indexing="ij")
        weights = np.array(
            [
                (x[i - 2] - columns) * (z[i - 1] - rows) - (x[i - 1] - columns) * (z[i - 2] - rows)
                for i in range(3)
            ]
        )
        inside = (weights <= 0).all(axis=0)
        weights = weights[:, inside]
        heights[rows[inside], columns[inside]] = corners[:, 1] @ weights / weights.sum(axis=0)
    return heights
