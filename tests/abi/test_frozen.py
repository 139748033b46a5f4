"""What was written against a release still works, and makes the same bytes. A failure here is a broken
promise: mend the code, and leave the frozen files alone."""

import json
import math
import unittest

from outcomes import BUILD, HERE, NODES, bundled_types, example_outcome, outcome

CAN_DRAW = (BUILD / "lib" / "tarn" / "render.so").exists()
OPTIONAL = {"dem", "gis", "model"}
DECLARED = ("kind", "params", "outputs")


class Frozen(unittest.TestCase):
    maxDiff = None

    def assert_kept(self, frozen, present):
        """Maps may have gained keys; all else is as it was."""
        if isinstance(frozen, dict):
            for key, value in frozen.items():
                with self.subTest(key):
                    self.assertIn(key, present)
                    self.assert_kept(value, present[key])
        else:
            self.assertEqual(present, frozen)

    def assert_params_kept(self, frozen, present):
        """Ranges and lists of choices may have grown, and parameters that are not required been added."""
        by_name = {param["name"]: param for param in present}
        for old in frozen:
            with self.subTest(old["name"]):
                new = by_name.pop(old["name"])
                self.assertIn((old["type"], new["type"]), [(old["type"],) * 2, ("number", "varying")])
                for key in ("default", "unit", "count"):
                    self.assertEqual(new.get(key), old.get(key))
                self.assertLessEqual(new["required"], old["required"])
                self.assertLessEqual(new.get("min", -math.inf), old.get("min", -math.inf))
                self.assertGreaterEqual(new.get("max", math.inf), old.get("max", math.inf))
                for key in ("choices", "accepts"):
                    self.assertLessEqual(set(old.get(key, [])), set(new.get(key, [])))
                self.assert_params_kept(old.get("items", []), new.get("items", []))
        self.assertEqual([name for name, param in by_name.items() if param["required"]], [])

    def frozen_types(self):
        """Each frozen type that this build should have: its name, its record and its present declaration."""
        present = bundled_types()
        for path in sorted(NODES.glob("*.json")):
            name, record = path.stem, json.loads(path.read_text())
            needs_gl = record["kind"] == "renderer" or name == "material"
            if name in present or not (name in OPTIONAL or (needs_gl and not CAN_DRAW)):
                yield name, record, present.get(name)

    def test_every_bundled_type_is_frozen(self):
        names = set(bundled_types())
        self.assertGreater(len(names), 30)
        for suffix in ("yaml", "json"):
            unfrozen = names - {path.stem for path in NODES.glob(f"*.{suffix}")}
            self.assertFalse(unfrozen, "run tests/abi/freeze.py, which adds new types")

    def test_declarations_have_only_grown(self):
        for name, record, present in self.frozen_types():
            with self.subTest(name):
                self.assertIsNotNone(present, "the type is gone")
                self.assertEqual(present["kind"], record["kind"])
                self.assert_params_kept(record["params"], present["params"])
                ports = [{key: port[key] for key in ("name", "meaning")} for port in present["outputs"]]
                self.assertEqual(ports[: len(record["outputs"])], record["outputs"])

    def test_configs_make_the_same_bytes(self):
        for name, record, _ in self.frozen_types():
            with self.subTest(name):
                frozen = {key: value for key, value in record.items() if key not in DECLARED}
                self.assertTrue(frozen)
                self.assert_kept(frozen, outcome(NODES / f"{name}.yaml"))

    def test_examples_make_the_same_bytes_with_their_own_sdk_and_with_this_one(self):
        records = sorted(HERE.glob("*/examples.json"))
        self.assertTrue(records)
        for path in records:
            for name, frozen in json.loads(path.read_text()).items():
                for sdk in ("then", "now") if CAN_DRAW or "draws" not in frozen else ():
                    with self.subTest(f"{name} of {path.parent.name}, built {sdk}"):
                        built = BUILD / "tests" / "frozen" / path.parent.name / sdk
                        self.assert_kept(frozen, example_outcome(path.parent / "examples" / name, built))
