"""configs/forest.yaml from its own camera, at 1920 x 1080 and high quality. These are wall times.

With Mesa's software GL it draws 960 x 540 at low quality instead, and only reports.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from report import report, status

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TARN_BUILD", SOURCE / "build")).resolve()


def measure(size, quality, frames, *arguments):
    with tempfile.TemporaryDirectory() as scratch:
        command = [BUILD / "bin" / "tarn", "render", SOURCE / "configs" / "forest.yaml", *arguments]
        command += ["--size", size, "--quality", quality, "--frames", str(frames)]
        command += ["--stats", "stats.json", "-o", "last.png"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, cwd=scratch)
        return json.loads(Path(scratch, "stats.json").read_text())


def on_hardware():
    stats = measure("1920x1080", "high", 120)
    print(json.dumps(stats))
    report("4 million against the trees in range", 4, stats["instances_total"] / 1e6, "million", at_most=1)
    report("a million against the trees drawn", 1, stats["instances_drawn"] / 1e6, "million", at_most=1)
    report("180,000 against the blades drawn", 180, stats["blades_drawn"] / 1e3, "thousand", at_most=1)
    report("GPU time against 16.7 ms", stats["gpu_ms"], 16.7, "ms", at_most=1)
    report("main thread against 2 ms", stats["cpu_ms"], 2, "ms", at_most=1)
    report("draw calls against 99", stats["draw_calls"], 99, "calls", at_most=1)


if __name__ == "__main__":
    if not (BUILD / "lib" / "tarn" / "render.so").exists():
        print("Nothing is timed: this build has no renderer")
    elif "llvmpipe" in measure("16x9", "low", 1, "--set", "view=[{use: sky}]")["renderer"]:
        print(json.dumps(measure("960x540", "low", 5)))
    else:
        on_hardware()
    sys.exit(status())
