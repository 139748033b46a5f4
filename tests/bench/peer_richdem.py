"""Prints the CPU seconds of RichDEM's epsilon fill and D8 accumulation: peer_richdem.py FILE.r32 SIDE"""

import os
import sys
import time
import warnings

import numpy as np


def main(path, side):
    # RichDEM prints citations and progress from C++.
    answer = os.fdopen(os.dup(1), "w")
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    warnings.simplefilter("ignore")
    import richdem

    heights = np.fromfile(path, "<f4").reshape(side, side)
    best = float("inf")
    for _ in range(3):
        grid = richdem.rdarray(heights.copy(), no_data=-1e30, geotransform=[0, 1, 0, 0, 0, -1])
        start = time.process_time()
        richdem.FillDepressions(grid, epsilon=True, in_place=True)
        richdem.FlowAccumulation(grid, method="D8")
        best = min(best, time.process_time() - start)
    print(best, file=answer, flush=True)


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"
    main(sys.argv[1], int(sys.argv[2]))
