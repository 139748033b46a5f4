"""Every bundled plugin passes tarn plugin check."""

import unittest

from support import BUILD, SANITIZED, TarnTest

CAN_DRAW = (BUILD / "lib" / "tarn" / "render.so").exists()


@unittest.skipIf(SANITIZED, "the trials are many, and one of them is of processor time")
class BundledPlugins(TarnTest):
    def test_each_keeps_the_contract(self):
        plugins = sorted((BUILD / "lib" / "tarn" / "plugins").glob("*.so"))
        self.assertGreater(len(plugins), 30)
        for plugin in plugins:
            if plugin.stem == "material" and not CAN_DRAW:
                continue
            with self.subTest(plugin.stem):
                report = self.tarn("plugin", "check", plugin, "--timeout", 600).stdout
                self.assertIn(f"{plugin.stem}: passed", report)
                self.assertNotIn("has no .help", report)
