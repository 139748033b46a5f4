"""Configs as people save them, the values that reach a plugin, and the messages for mistakes."""

import os
import resource
import unittest

from configs_support import NODES, EchoTest, with_params
from support import SANITIZED, TEST_PLUGINS

CLEAN = """\
world: {cell: 2.5, size: [3, 3]}
nodes:
  land: {use: constant}
export:
  - use: echo
    in: land
    number: 1000
    count: 1000
    text: crête 🏔
    style: ridged
    flag: true
"""


class Spellings(EchoTest):
    def test_other_ways_of_saving_give_the_clean_result(self):
        clean = self.echo(CLEAN)
        self.assertEqual(
            [clean[key] for key in ("number", "count", "text", "style", "flag", "world")],
            [1000, 1000, "crête 🏔", 1, 1, [2.5, 0, 0, 3, 3]],
        )
        anchored = CLEAN.replace("number: 1000", "number: &n 1000").replace("count: 1000", "count: *n")
        merged = CLEAN.replace("    flag: true\n", "    <<: [{flag: true, count: 5}, {flag: false}]\n")
        variants = {
            "byte-order mark": "\ufeff" + CLEAN,
            "CRLF": CLEAN.replace("\n", "\r\n"),
            "CR": CLEAN.replace("\n", "\r"),
            "UTF-16 LE": ("\ufeff" + CLEAN).encode("utf-16-le"),
            "UTF-16 BE": ("\ufeff" + CLEAN).encode("utf-16-be"),
            "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
            "comments": "# é\n" + CLEAN.replace("\n", "  # note\n\n"),
            "document markers": "%YAML 1.1\n---\n" + CLEAN + "...\n",
            "a closing ---": CLEAN + "---\n",
            "no last line end": CLEAN.rstrip(),
            "anchors": anchored,
            "merge keys": merged,
            "quoted numbers": CLEAN.replace("1000", '"1000"').replace("2.5", "'2.5'"),
            "exponents": CLEAN.replace("1000", "1e3").replace("2.5", "+.25E+1"),
            "one size": CLEAN.replace("[3, 3]", "3"),
            "capitals in values": CLEAN.replace("ridged", "Ridged").replace("true", "YES"),
            "standard tags": CLEAN.replace("number: ", "number: !!float "),
            "empty sections": "tarn: 1\n" + CLEAN + "view:\n",
        }
        for name, content in variants.items():
            with self.subTest(name):
                self.assertEqual(self.echo(content), clean)

    def test_a_message_has_the_place_the_line_and_a_caret(self):
        config = "nodes:\r\n  côte: { use: perlin, wavelenght: 9 }\r\n"
        expected = (
            "c.yaml:2:24: perlin has no parameter 'wavelenght'; did you mean 'wavelength'?\n"
            "    2 |   côte: { use: perlin, wavelenght: 9 }\n"
            "      |                        ^~~~~~~~~~\n"
        )
        for content in (config, "\ufeff" + config, config.encode("utf-16")):
            self.assertEqual(self.refusal(content), expected)

    def test_the_caret_follows_a_very_long_line(self):
        _, line, caret = self.refusal(with_params("text: " + "x" * 3000 + ", bogus: 1")).splitlines()
        self.assertEqual(line[caret.index("^") :][:5], "bogus")

    def test_control_characters_do_not_reach_the_terminal(self):
        self.assertNotIn("\x1b", self.refusal(with_params('"\\e[2J": 1')) + self.refusal("a: \x1b[2J"))

    def test_faults_in_the_text_are_named(self):
        self.assert_refusals(
            [
                ("", "the config is empty"),
                ("- a\n", "a config must be a map"),
                ("nodes:\n\tland: {use: perlin}\n", "c.yaml:2:1: YAML does not allow a tab"),
                (CLEAN.replace("    count", "\tcount"), "does not allow a tab"),
                (CLEAN.replace("2.5", "2,5"), "c.yaml:1:16: write decimals with a point"),
                (CLEAN.replace("number: 1000", "number: 0,5"), "write decimals with a point"),
                (with_params("pair: [0,5, 2,5]"), "write decimals with a point"),
                (with_params("amount: '0,5'"), "write decimals with a point"),
                (
                    CLEAN + "    number: 2\n",
                    "c.yaml:12:5: the key 'number' is repeated; it is first given on line 7",
                ),
                (CLEAN.replace("number", "Number"), "upper and lower case differ: did you mean 'number'?"),
                (CLEAN.replace("world", "World"), "did you mean 'world'?"),
                (CLEAN.replace("use: echo", "Use: echo"), "did you mean 'use'?"),
                (CLEAN.replace("constant", "Constant"), "did you mean 'constant'?"),
                (CLEAN + "---\n" + CLEAN, "c.yaml:12:1: a second YAML document"),
                (CLEAN.replace("🏔", "").encode("latin-1"), "save the config as UTF-8"),
                (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
                (CLEAN + "    colour: #ff0000\n", "A # starts a comment"),
                (with_params("number:5"), "put a space after the colon"),
                (with_params("path: t_{x}.png"), "needs quotes"),
                (with_params("number: *nowhere"), "anchor '&nowhere'"),
                (with_params("text: !include other.yaml"), "no tags"),
                (with_params('file: "C:\\maps\\a.png"'), "write paths with /"),
                (with_params("numbers: [38,5, 90]"), "write decimals with a point"),
                ("seed:\u00a01\n" + CLEAN, "no-break space"),
                (CLEAN.replace("ridged", "\u201cridged\u201d"), "curly quotes"),
                (with_params("number: \u22125"), "typographic minus"),
                ("```yaml\n" + CLEAN + "```\n", "Markdown fence"),
                ("a: &a [*a]", "anchor '&a'"),
                ("nodes: {land: {use: perlin}\n", "closing bracket is missing"),
                ("tarn: 2\n" + CLEAN, "update Tarn"),
                ("seed: 1.5\n" + CLEAN, "whole number"),
                ("seed: 18446744073709551616\n" + CLEAN, "64 bits"),
                ("world: {size: 3}\n", "has no nodes"),
                ("nodes: {a.b: {use: perlin}}", "cannot hold a dot"),
                ("nodes: {land: perlin}", "must be a map such as { use: TYPE }"),
                ("nodes: {land: {octaves: 2}}", "needs 'use'"),
                (NODES + "export: {use: echo}", "'export' must be a list"),
            ]
        )


class Parameters(EchoTest):
    def test_defaults(self):
        values = self.echo(with_params("number: null"))
        expected = {"number": 7, "maybe": False, "pair": [3, 3], "colour": [1, 0, 0], "count": 2}
        expected |= {"text": "plain", "numbers": [1, 2], "rows": 1, "amount": [4, ""], "items": []}
        self.assertEqual({key: values[key] for key in expected}, expected)

    def test_every_type_of_value(self):
        values = self.echo(
            with_params(
                "maybe: 0, pair: [1, -2], colour: '#80FF00', numbers: [[1, 2], [3, 4], [5, 6]], "
                "amount: land, items: [{name: a}, {name: b, source: land, inner: [{}, {weight: 9}]}]"
            )
        )
        self.assertAlmostEqual(values["colour"][0], ((128 / 255 + 0.055) / 1.055) ** 2.4, 12)
        expected = {"maybe": True, "pair": [1, -2], "numbers": [1, 2, 3, 4, 5, 6], "rows": 3}
        self.assertEqual({key: values[key] for key in expected}, expected)
        self.assertEqual(values["amount"][1], "land")
        self.assertEqual(
            values["items"],
            [{"name": "a", "source": "", "inner": []}, {"name": "b", "source": "land", "inner": [0.5, 9]}],
        )

    def test_a_list_may_be_a_map_by_name(self):
        self.assertEqual(
            self.echo(with_params("items: {b: {source: land}, a: }"))["items"],
            self.echo(with_params("items: [{name: b, source: land}, {name: a}]"))["items"],
        )

    def test_an_item_may_be_just_its_one_required_value(self):
        self.assertEqual(
            self.echo(with_params("items: [b, {name: c, source: land}, a]"))["items"],
            self.echo(with_params("items: [{name: b}, {name: c, source: land}, {name: a}]"))["items"],
        )
        hill = {"use": "shape"}
        short, long = (
            self.field({"hill": hill, "land": {"use": "flatten", "in": "hill", "sites": [site]}})
            for site in ([20, 30], {"position": [20, 30]})
        )
        self.assertEqual(short.tobytes(), long.tobytes())
        flat = {"hill": hill, "land": {"use": "flatten", "in": "hill", "sites": [20, 30]}}
        self.assertIn("{position: ...}", self.tarn("explain", self.config({"nodes": flat}), status=2).stderr)

    def test_wrong_values_are_named(self):
        self.assert_refusals(
            [
                ("number: 5001", "'number' must be from -10 to 5000 m, not 5001"),
                ("number: 4km", "write it in m, without the unit"),
                ("number: .nan", "must be a number"),
                ("maybe: 1e999", "must be from"),
                ("number: [1]", "must be a number, not a list"),
                ("number: ", "has no value"),
                ("count: 2.5", "must be a whole number"),
                ("count: 13", "c.yaml:5:34: export.0 (echo): 13 is unlucky"),
                ("flag: 2", "true or false"),
                ("style: riged", "did you mean 'ridged'?"),
                ("style: odd", "one of smooth, ridged"),
                ("pair: [1, 2, 3]", "takes 2 numbers, not 3"),
                ("colour: red", "#rrggbb"),
                ("colour: [255, 0, 0]", "from 0 to 1"),
                ("numbers: [[1, 2], [3]]", "list of 2 numbers"),
                ("amount: lnad", "did you mean 'land'?"),
                ("items: [{source: land}]", "needs 'name'"),
                ("items: [{name: a}, {name: a}]", "two items are named 'a'"),
                ("items: [a, {name: a}]", "two items are named 'a'"),
                ("items: [{name: a}, a]", "two items are named 'a'"),
                ("items: a", "a list such as [{name: ...}], or a map by name"),
                ("items: {a: land}", "a map such as {source: ...}"),
                ("items: [{name: a, inner: [9]}]", "a map such as {weight: ...}"),
                ("items: [{name: a, sorce: land}]", "did you mean 'source'?"),
                ("items: [{name: a, inner: [{}, {}, {}]}]", "from 0 to 2 items"),
                ("numbr: null", "did you mean 'number'?"),
            ],
            with_params,
        )


class Paths(EchoTest):
    def test_inputs_are_relative_to_the_config_but_overrides_to_the_working_directory(self):
        self.write("", "mes cartes/été 1.bin")
        self.write("", "été 1.bin")
        config, name = with_params("file: été 1.bin"), "mes cartes/c.yaml"
        here = self.folder.resolve()
        self.assertEqual(self.echo(config, name=name)["file"], f"{here}/mes cartes/été 1.bin")
        overridden = self.echo(config, "--set", "echo.file=été 1.bin", name=name)
        self.assertEqual(overridden["file"], f"{here}/été 1.bin")

    def test_only_local_files_are_read_and_only_the_output_folder_is_written(self):
        os.mkfifo(self.folder / "pipe")
        self.assert_refusals(
            [
                ("file: absent.png", "No such file"),
                ("file: .", "is a folder"),
                ("file: pipe", "is a pipe"),
                (f"file: 'file://{self.folder}/c.yaml'", "only plain local files"),
                ("file: /vsizip/a.zip/a.tif", "only plain local files"),
                (f"path: {self.folder}/a.json", "must be relative"),
                ("path: a/../../b.json", "cannot leave the output folder"),
                ("path: a/b}\n  - {use: echo, in: land, path: ./a//b", "two exports write to 'a/b'"),
            ],
            with_params,
        )


class Overrides(EchoTest):
    def test_each_form(self):
        config = with_params("items: [{name: a}, {name: b}], pair: [1, 2], number: 1")
        settings = [
            "world.size=[5, 4]",
            "export.0.count=9",
            "echo.pair.1=8",
            "echo.number=null",
            "echo.colour=#0000ff",
            "nodes.other={use: perlin}",
            "other.octaves=2",
            "echo.items.b.source=other",
            "echo.items.2.name=c",
        ]
        values = self.echo(config, *(f"--set={setting}" for setting in settings))
        expected = {"world": [4, 0, 0, 5, 4], "count": 9, "pair": [1, 8], "number": 7, "colour": [0, 0, 1]}
        self.assertEqual({key: values[key] for key in expected}, expected)
        self.assertEqual([item["name"] + item["source"] for item in values["items"]], ["a", "bother", "c"])

    def test_a_short_item_is_reached_by_its_name_or_set_whole(self):
        config = with_params("items: [a, b]")
        items = self.echo(config, "--set", "echo.items.b.source=land", "--set", "echo.items.0=c")["items"]
        self.assertEqual([item["name"] + item["source"] for item in items], ["c", "bland"])
        self.assertIn("set the whole item", self.refusal(config, "--set", "echo.items.0.source=land"))
        sites = NODES + "  flat: {use: flatten, in: land, sites: [5, [1, 2]]}\n"
        self.assertIn("set the whole item", self.refusal(sites, "--set", "flat.sites.1.radius=9"))
        trees = NODES + "  fir: {use: plant}\n  trees: {use: scatter, in: land}\n"
        trees += "export: [{use: instances, in: trees, plants: [fir]}]"
        self.assertIn("set the whole item", self.refusal(trees, "--set", "instances.plants.fir.species=a"))

    def test_an_alias_does_not_follow_an_override_of_its_anchor(self):
        config = (
            NODES
            + "export:\n  - &e {use: echo, in: land, path: a, pair: [1, 2]}\n  - {<<: *e, path: echo.json}"
        )
        self.assertEqual(self.echo(config, "--set", "export.0.pair.0=5")["pair"], [1, 2])

    def test_a_generator_can_be_swapped(self):
        nodes = {"land": {"use": "perlin", "wavelength": 20}}
        swapped = self.field(nodes, "--set", "land.use=simplex")
        self.assertEqual(
            swapped.tobytes(), self.field({"land": {"use": "simplex", "wavelength": 20}}).tobytes()
        )
        self.assertNotEqual(swapped.tobytes(), self.field(nodes).tobytes())

    def test_mistakes_point_into_the_override(self):
        config = with_params("count: 1}\n  - {use: echo, in: land, path: b")
        self.assertEqual(
            self.refusal(config, "--set", "lnad.value=1"),
            "--set: the config has no node 'lnad'; did you mean 'land'?\n    lnad.value=1\n    ^~~~\n",
        )
        for setting, words in [
            ("land", "NODE.PARAMETER=VALUE"),
            ("land..value=1", "NODE.PARAMETER=VALUE"),
            ("land.valeu=1", "did you mean 'value'?"),
            ("land.value=", "has no value"),
            ("land.value=[1", "bad YAML"),
            ("echo.count=1", "2 entries use 'echo'"),
            ("export.5.count=1", "has no entry '5'"),
            ("export.0.count.x=1", "is a single value"),
            ("world.sise=1", "did you mean 'size'?"),
        ]:
            with self.subTest(setting):
                self.assertIn(words, self.refusal(config, "--set", setting))


class Limits(EchoTest):
    BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(20))

    def test_past_a_limit_the_refusal_names_it(self):
        many = "nodes:\n" + "".join(f"  n{i}: {{use: constant}}\n" for i in range(10001))
        self.assert_refusals(
            [
                (CLEAN + "#" * (4 << 20), "at most 4 MiB"),
                ("nodes: " + "[" * 100000, "at most 32 deep"),
                ("a0: &a0 []\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(40)), "32 deep"),
                (self.BOMB, "at most 400000 keys and values"),
                (f"a: &a {'1' * 100000}\nb: [{'*a, ' * 1000}]", "at most 400000 keys and values"),
                (many, "the limit is 10000"),
            ]
        )

    @unittest.skipIf(SANITIZED, "sanitizers reserve far more address space")
    def test_an_alias_bomb_is_refused_in_little_memory_and_time(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (128 << 20, 128 << 20))
            resource.setrlimit(resource.RLIMIT_CPU, (2, 2))

        name = self.write(self.BOMB)
        self.tarn("explain", name, "--plugins", TEST_PLUGINS, "--threads", 1, status=2, preexec_fn=cap)
