"""For tests of the config format: the test plugin `echo` writes back what the host gave it."""

import json

from support import TEST_PLUGINS, TarnTest

NODES = "world: {size: 3}\nnodes:\n  land: {use: constant}\n"


class EchoTest(TarnTest):
    def write(self, content, name="c.yaml"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def echo(self, content, *arguments, name="c.yaml"):
        self.tarn("export", self.write(content, name), "-o", "out", "--plugins", TEST_PLUGINS, *arguments)
        return json.loads((self.folder / "out" / "echo.json").read_text())

    def refusal(self, content, *arguments):
        """The message for a config that must be refused, having written nothing."""
        name = self.write(content)
        done = self.tarn("export", name, "-o", "refused", "--plugins", TEST_PLUGINS, *arguments, status=2)
        self.assertEqual(done.stdout, "")
        self.assertFalse((self.folder / "refused").exists())
        return done.stderr

    def assert_refusals(self, cases, make=lambda content: content):
        for content, words in cases:
            with self.subTest(content[:80]):
                self.assertIn(words, self.refusal(make(content)))


def with_params(params):
    return NODES + "export:\n  - {use: echo, in: land, " + params + "}\n"
