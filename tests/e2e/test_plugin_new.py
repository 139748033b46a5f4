"""tarn plugin new makes projects that build and run as they are."""

from outside import CAN_DRAW, OutsideTest, needs_plain_build


class PluginNew(OutsideTest):
    @needs_plain_build
    def test_each_kind_builds_without_warnings_and_its_config_runs(self):
        # The names are a C keyword, a function, and words with a hyphen and an underscore.
        names = {"generator": "float", "filter": "fill", "mesher": "low-poly", "exporter": "my_points"}
        for kind, name in {**names, **({"renderer": "Torch"} if CAN_DRAW else {})}.items():
            with self.subTest(kind):
                self.assertIn(f"make -C {name}\n", self.tarn("plugin", "new", name, "--kind", kind).stdout)
                self.assertNotIn("warning", self.run_tool("make", "-C", name).lower())
                plugins = ("--plugins", f"{name}/build")
                self.assertIn(f'"kind": "{kind}"', self.tarn("nodes", name, "--json", *plugins).stdout)
                command = ("render", "-o", "a.png", "--size", "32x24") if kind == "renderer" else ("export",)
                self.tarn(*command, f"{name}/{name}.yaml", "--set", "world.size=33", *plugins)

    def test_mistakes_are_named_and_leave_nothing(self):
        for arguments, words in [
            (["mine"], "--kind generator, filter, mesher, renderer or exporter"),
            (["mine", "--kind", "noise"], "'noise' will not do for --kind"),
            (["../mine", "--kind", "filter"], "start with a letter"),
            (["a.b", "--kind", "filter"], "start with a letter"),
            (["a" * 49, "--kind", "filter"], "up to 48"),
            (["install", "--kind", "filter"], "means something else to CMake"),
            (["lod_skirt", "--kind", "mesher"], "would hide the bundled"),
        ]:
            with self.subTest(arguments):
                self.assertIn(words, self.tarn("plugin", "new", *arguments, status=2).stderr)
                self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_folder_that_is_there_is_left_alone(self):
        self.tarn("plugin", "new", "mine", "--kind", "generator")
        (self.folder / "mine" / "mine.c").write_text("edited")
        self.assertIn(
            "there already", self.tarn("plugin", "new", "mine", "--kind", "filter", status=2).stderr
        )
        self.assertEqual((self.folder / "mine" / "mine.c").read_text(), "edited")
