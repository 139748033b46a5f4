"""Runs the benchmark programs and scripts that it is given, in turn, and fails if any of them does."""

import subprocess
import sys
from pathlib import Path


def main(paths):
    failed = []
    for path in map(Path, paths):
        print(f"\n{path.stem}", flush=True)
        command = [sys.executable, path] if path.suffix == ".py" else [path]
        if subprocess.run(command).returncode != 0:
            failed.append(path.stem)
    print(f"\nFailed or fell short: {', '.join(failed)}" if failed else "\nEvery goal was met.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
