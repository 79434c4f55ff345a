#!/usr/bin/env python3
"""What ten times the cars, walkers, obstacles or tiles cost `jaywalk run`, in time and in memory.

    python3 benches/scaling.py target/release/jaywalk
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEVEL = Path(tempfile.mkdtemp()) / "level.toml"


def grid(blocks: int, cars: int) -> str:
    """Streets 40 m apart, with four safe cars to each reckless one."""
    side = range(blocks * 4 + 1)
    tiles = "\n".join("".join("." if column % 4 == 0 or row % 4 == 0 else "#" for column in side) for row in side)
    return f"[map]\ntiles = '''\n{tiles}\n'''\n[[traffic]]\ncount = {cars * 4 // 5}\n[[traffic]]\nprofile = 'reckless'\ncount = {cars // 5}\n"


def crowd(walkers: int, mode: str) -> str:
    half = walkers**0.5 * 0.8
    return f"mode = '{mode}'\n[[crowd]]\ncount = {walkers}\narea = [[-{half}, -{half}], [{half}, {half}]]\ntarget = [0, 0]\n"


def wood(trees: int) -> str:
    """A thousand walkers who cross a square of trees 6 m apart."""
    side = round(trees**0.5)
    posts = (f"[[obstacle]]\nat = [{tree % side * 6 + tree // side % 2 * 3}, {tree // side * 6}]\nradius = 1\n" for tree in range(trees))
    return f"[[crowd]]\ncount = 1000\narea = [[-60, 0], [-10, 50]]\ntarget = [{side * 6 + 20}, {side * 3}]\n" + "".join(posts)


def cost(level: str) -> tuple[float, float]:
    """Seconds and megabytes for ten simulated seconds, loading included: the quicker of two runs."""
    LEVEL.write_text(level)
    runs = []
    for _ in range(2):
        started = time.perf_counter()
        child = subprocess.Popen([sys.argv[1], "run", LEVEL, "--seconds", "10"], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            sys.exit(f"{LEVEL} did not run")
        runs.append((time.perf_counter() - started, usage.ru_maxrss / 1000))
    return min(runs)


if __name__ == "__main__":
    for name, few, many in (
        ("cars, from 1,000", grid(24, 1000), grid(76, 10_000)),
        ("cars in a jammed town, from 700", grid(10, 700), grid(33, 7000)),
        ("cars in the same town, from 500 to a jam", grid(28, 500), grid(28, 5000)),
        ("kinematic walkers, from 10,000", crowd(10_000, "kinematic"), crowd(100_000, "kinematic")),
        ("force walkers, from 1,000", crowd(1000, "force"), crowd(10_000, "force")),
        ("obstacles, from 1,000", wood(1000), wood(10_000)),
        ("tiles, from 321 a side", grid(80, 100), grid(255, 100)),
    ):
        (seconds, memory), (more_seconds, more_memory) = cost(few), cost(many)
        print(f"10x the {name}: {more_seconds / seconds:.1f}x the time ({more_seconds:.2f} s), {more_memory / memory:.1f}x the memory ({more_memory:.0f} MB)")
