"""What the tests of `tarn render` share."""

import os
import shutil
import unittest

import numpy as np
from PIL import Image

from support import BUILD, SOURCE, TEST_PLUGINS, TarnTest

SHADERS = SOURCE / "tests" / "e2e" / "shaders"
FLAT = {"land": {"use": "constant", "value": 0}}
CRAGS = {"land": {"use": "perlin", "wavelength": 512, "amplitude": 250, "gain": 0.6, "period": 8192}}


def decode(picture):
    """The numbers that encode.glsl wrote."""
    return picture.astype(float) @ [65536, 256, 1] / 16777215


def from_above(height, fov=90):
    return dict(use="camera", position=[0, 0], height=height, heading=0, pitch=-90, fov=fov)


@unittest.skipUnless((BUILD / "lib" / "tarn" / "render.so").exists(), "this build has no renderer")
class RenderTest(TarnTest):
    def hooked(self, hooks=None, draw=None, **params):
        """An entry of the view list that runs those files of the shaders folder."""
        shutil.copy(SHADERS / "encode.glsl", self.folder)
        (self.folder / "hooked.glsl").write_text((SHADERS / hooks).read_text() if hooks else "")
        if draw:
            shutil.copy(SHADERS / draw, self.folder / "hooked_draw.glsl")
        return {"use": "hooked", "vertices": 6 if draw else 0, **params}

    def run_render(self, nodes, view, *arguments, size="64x64", quality="low", status=0, cell=1, **variables):
        """Any GL error fails the run."""
        config = self.config({"world": {"cell": cell, "size": 64}, "nodes": nodes, "view": view})
        environment = dict(os.environ, TARN_GL_DEBUG="1", TARN_SHADER_PATH=str(self.folder), **variables)
        options = ["--size", size, "--quality", quality, "--plugins", TEST_PLUGINS, *arguments]
        return self.tarn("render", config, *options, status=status, env=environment)

    def read(self, name):
        with Image.open(self.folder / name) as image:
            return np.asarray(image).astype(int)

    def render(self, nodes, view, *arguments, **options):
        """The picture as an array of [row, column, channel]."""
        self.run_render(nodes, view, "-o", "picture.png", *arguments, **options)
        return self.read("picture.png")

    def frames(self, nodes, view, count, **options):
        self.run_render(nodes, view, "--frames", count, "-o", "frame{frame}.png", **options)
        return np.array([self.read(f"frame{frame:04}.png") for frame in range(count)])
