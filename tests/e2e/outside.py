"""For tests that use Tarn from outside: with compilers, CMake and an installed tree."""

import os
import subprocess
import unittest

from support import BUILD, SANITIZED, SOURCE, TarnTest

EXAMPLES = SOURCE / "sdk" / "examples"
EXAMPLE_PLUGINS = BUILD / "tests" / "examples"
CAN_DRAW = (BUILD / "lib" / "tarn" / "render.so").exists()

needs_gl = unittest.skipUnless(CAN_DRAW, "built without GL")
needs_plain_build = unittest.skipIf(SANITIZED, "programs built outside the tree lack the sanitizers")


class OutsideTest(TarnTest):
    def run_tool(self, *command, **variables):
        """Run any command in the scratch folder, with more environment variables, and return its output."""
        environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
        words = [str(word) for word in command]
        done = subprocess.run(words, cwd=self.folder, env=environment, capture_output=True, text=True)
        output = done.stdout + done.stderr
        self.assertEqual(done.returncode, 0, f"{' '.join(words)}\n{output}")
        return output
