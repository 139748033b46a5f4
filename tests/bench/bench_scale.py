"""Whole exports of Perlin into erosion, and of alpine: threads, the GPU, memory, the cache and start-up.

These are wall times, so run them on an idle machine. Name parts to run only those:
    bench_scale.py threads gpu memory prediction cache startup
`huge`, one 32769 x 32769 export, runs only when named.
"""

import filecmp
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from report import report, status

SOURCE = Path(__file__).resolve().parents[2]
TARN = Path(os.environ.get("TARN_BUILD", SOURCE / "build")).resolve() / "bin" / "tarn"
ALPINE = SOURCE / "configs" / "alpine.yaml"
MEGABYTE = 1 << 20


def tarn(*arguments):
    """Wall seconds and peak resident megabytes."""
    start = time.perf_counter()
    # A child of this process would start with Python's own peak, so a small program starts it.
    measured = ["/usr/bin/time", "-f", "%M", "-o", "peak"] if os.path.exists("/usr/bin/time") else []
    subprocess.run([*measured, TARN, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - start
    return seconds, int(Path("peak").read_text()) / 1024 if measured else float("nan")


def best(runs, *arguments):
    return min(tarn(*arguments)[0] for _ in range(runs))


def eroded(side, **export):
    config = {
        "world": {"cell": 4, "size": side},
        "nodes": {"hills": {"use": "perlin"}, "land": {"use": "erosion", "in": "hills"}},
        "export": [{"use": "heightmap", "in": "land", "path": "land.r32", **export}],
    }
    Path(f"{side}.yaml").write_text(json.dumps(config))
    return f"{side}.yaml"


def best_eroded(runs, folder, *arguments):
    """Each run starts with no file there, since a file system can take 0.2 s to replace one so large."""
    times = []
    for _ in range(runs):
        shutil.rmtree(folder, ignore_errors=True)
        times.append(tarn("export", eroded(8193), "-o", folder, *arguments)[0])
    return min(times)


def threads():
    cpus = len(os.sched_getaffinity(0))
    one = best_eroded(1, "cpu", "--threads", 1)
    for count, required in ((2, 1.8), (16, 10)):
        if count <= cpus:
            many = best_eroded(2, "cpu", "--threads", count)
            report(f"8193 eroded, {count} threads against 1", many, one, "s", at_least=required)


def gpu():
    explained = subprocess.run(
        [TARN, "explain", eroded(8193), "--gpu"], capture_output=True, text=True
    ).stdout
    device = re.search(r"threads: .* and (.*)", explained)
    if not device or "llvmpipe" in device[1]:
        print("--gpu is not timed: this machine has no GPU")
        return
    first = best_eroded(1, "gpu", "--gpu")
    on_gpu = best_eroded(3, "gpu", "--gpu")
    on_cpu = best_eroded(3, "cpu")
    if not filecmp.cmp("gpu/land.r32", "cpu/land.r32", shallow=False):
        sys.exit("the GPU's file differs from the CPU's")
    print(f"{device[1]}: the same bytes as the CPU; the first run took {first:.2f} s")
    report("8193 eroded, --gpu against 1.5 s", on_gpu, 1.5, "s", at_most=1)
    report("8193 eroded, --gpu against all threads", on_gpu, on_cpu, "s", at_least=4)


def memory():
    pace = {}
    for side in (4097, 16385):
        seconds, peak = tarn("export", eroded(side), "-o", "cpu", "--memory", "256M")
        pace[side] = 1e9 * seconds / side**2
        report(f"{side} eroded in 256M, peak against 320 MB", peak, 320, "MB", at_most=1)
    report(
        "time a sample, slower against faster size", max(pace.values()), min(pace.values()), "ns", at_most=1.2
    )


def prediction():
    configs = [
        [eroded(4097)],
        [eroded(8193), "--memory", "256M"],
        [ALPINE],
        [SOURCE / "configs" / "unreal.yaml"],
    ]
    for arguments in configs:
        text = subprocess.check_output([TARN, "explain", *arguments], text=True)
        amount, unit = re.search(r"peak memory: ([\d.]+) (MB|GB)", text).groups()
        predicted = float(amount) * (1024 if unit == "GB" else 1)
        seconds, peak = tarn("export", *arguments, "-o", "predicted")
        name = Path(arguments[0]).name
        print(f"{name}: {seconds:.1f} s, peak {peak:.0f} MB, predicted {predicted:.0f} MB")
        report(f"{name}: explain's error against the peak", abs(predicted - peak), peak, "MB", at_most=0.25)


def cache():
    cold = best(1, "export", ALPINE, "-o", "alpine", "--cache", "cache")
    edits = [["--set", f"picture.azimuth={degrees}"] for degrees in (200, 250)]
    warm = min(best(1, "export", ALPINE, "-o", "alpine", "--cache", "cache", *edit) for edit in edits)
    report("alpine, last filter changed, against cold", warm, cold, "s", at_most=0.25)


def startup():
    Path("small.yaml").write_text("world: {size: 257}\nnodes: {land: {use: perlin}}\n")
    seconds = best(20, "export", "small.yaml", "--node", "land", "-o", "small.png")
    report("257 x 257 Perlin to PNG, against 20 ms", 1e3 * seconds, 20, "ms", at_most=1)


def huge():
    tiles = {"path": "{x}_{y}.png", "tile": 1025, "overlap": 1, "range": [-1000, 1000]}
    seconds, peak = tarn("export", eroded(32769, **tiles), "-o", "huge", "--memory", "900M")
    written = sum(path.stat().st_size for path in Path("huge").iterdir()) / MEGABYTE
    print(f"32769 x 32769 eroded, in tiles: {seconds:.0f} s, {written:.0f} MB written")
    report("32769 eroded, peak against 1 GB", peak, 1024, "MB", at_most=1)


if __name__ == "__main__":
    usual = [threads, gpu, memory, prediction, cache, startup]
    chosen = [part for part in [*usual, huge] if part.__name__ in sys.argv[1:]] or usual
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in chosen:
            part()
    sys.exit(status())
