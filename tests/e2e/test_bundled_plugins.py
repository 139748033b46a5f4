"""Every bundled plugin passes tarn plugin check."""

from support import BUILD, TarnTest


class BundledPlugins(TarnTest):
    def test_each_keeps_the_contract(self):
        plugins = sorted((BUILD / "lib" / "tarn" / "plugins").glob("*.so"))
        self.assertGreater(len(plugins), 30)
        for plugin in plugins:
            with self.subTest(plugin.stem):
                report = self.tarn("plugin", "check", plugin, "--timeout", 600).stdout
                self.assertIn(f"{plugin.stem}: passed", report)
                self.assertNotIn("has no .help", report)
