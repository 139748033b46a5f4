"""Runs a frozen config or example and describes the result, for freeze.py and the test."""

import hashlib
import json
import os
import subprocess
import tempfile
from pathlib import Path

import yaml

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ.get("TARN_BUILD", SOURCE / "build")).resolve()
NODES = HERE / "nodes"

# Their bytes come from GDAL, Assimp or a GL driver, so only the files' names are frozen.
UNHASHED = {"gis", "model", "material"}
# What differs between builds of Tarn, in a manifest.
UNFROZEN_KEYS = {"tarn", "job", "part"}


def run(*command, folder=None):
    done = subprocess.run([str(word) for word in command], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))}\n{done.stderr}")
    return done.stdout


def tarn(*arguments, folder=None):
    return run(BUILD / "bin" / "tarn", *arguments, folder=folder)


def without(value, keys):
    if isinstance(value, dict):
        return {key: without(item, keys) for key, item in value.items() if key not in keys}
    return [without(item, keys) for item in value] if isinstance(value, list) else value


def bundled_types():
    folder = BUILD / "lib" / "tarn" / "plugins"
    types = json.loads(tarn("nodes", "--json"))
    return {one["name"]: one for one in types if (folder / f"{one['name']}.so").exists()}


def outcome(config, *options):
    """The hashes of a config's files, and an exporter's manifest; or that it drew a picture."""
    with tempfile.TemporaryDirectory() as scratch:
        if "export" not in yaml.safe_load(config.read_text()):
            tarn("render", config, "-o", "picture.png", "--size", "48x32", *options, folder=scratch)
            return {"draws": Path(scratch, "picture.png").read_bytes().startswith(b"\x89PNG")}
        tarn("export", config, "-o", scratch, *options)
        manifest = without(json.loads(Path(scratch, "manifest.json").read_text()), UNFROZEN_KEYS)
        entries = {entry["path"]: entry for entry in manifest.pop("files")}
        if config.stem in UNHASHED:
            return {"sizes": {path: entry.get("size") for path, entry in entries.items()}}
        hashes = {path: hashlib.sha256(Path(scratch, path).read_bytes()).hexdigest()[:32] for path in entries}
        if any(entry["exporter"] == config.stem for entry in entries.values()):
            return {"sha256": hashes, "manifest": manifest, "manifest_files": entries}
        return {"sha256": hashes}


def example_outcome(example, built):
    """The same for the example in that folder, whose binary lies in the folder `built`."""
    if example.name == "embed":
        return {"prints": run(built / "embed").splitlines()}
    return outcome(example / f"{example.name}.yaml", "--plugins", built, "--set", "world.size=[97, 80]")
