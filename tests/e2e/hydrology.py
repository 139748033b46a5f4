"""Plain reference hydrology for the tests of erosion and water."""

import heapq

import numpy as np

STEPS = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dy or dx]


def fill_levels(heights):
    """The level to which water stands on each sample before it reaches the border, by priority flood."""
    rows, columns = heights.shape
    levels = heights.tolist()
    waiting = {(y, x) for y in range(1, rows - 1) for x in range(1, columns - 1)}
    heap = [(levels[y][x], y, x) for y in range(rows) for x in range(columns) if (y, x) not in waiting]
    heapq.heapify(heap)
    while heap:
        spill, y, x = heapq.heappop(heap)
        for dy, dx in STEPS:
            near = (y + dy, x + dx)
            if near in waiting:
                waiting.remove(near)
                levels[y + dy][x + dx] = max(levels[y + dy][x + dx], spill)
                heapq.heappush(heap, (levels[y + dy][x + dx], *near))
    return np.array(levels, heights.dtype)


def ponding(heights):
    """Metres of water that would stand on each sample."""
    return fill_levels(heights) - heights


def pit_count(heights):
    """How many samples lie lower than all their neighbours."""
    around = np.min([np.roll(heights, step, axis=(0, 1)) for step in STEPS], axis=0)
    return (heights < around)[1:-1, 1:-1].sum()


def polar(side, cell):
    """Metres from the middle of a square grid, and the angle from the east."""
    south, east = (np.mgrid[:side, :side] - side // 2) * float(cell)
    return np.hypot(east, south), np.arctan2(south, east)


def block_means(values, side):
    rows, columns = (length // side for length in values.shape)
    return values[: rows * side, : columns * side].reshape(rows, side, columns, side).mean(axis=(1, 3))


def correlation(first, second):
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]
