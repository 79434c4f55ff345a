#!/usr/bin/env python3
"""Walkers who route round walls: Jaywalk against JuPedSim, in one run.

    pip install jupedsim
    python3 benches/walkers.py target/release/jaywalk
"""
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import jupedsim
import shapely

RADIUS, SPEED = 0.25, 1.34
Point = tuple[float, float]
Wall = tuple[float, float, float, float]  # the centre and the size


def scene(side: int) -> tuple[list[Point], list[Wall], Point]:
    """A square of `side` by `side` walkers a metre apart, three staggered rows of walls, and a target behind them."""
    rng = random.Random(1)
    places = [(round(-x - rng.random() / 3, 3), round(y - side / 2 + rng.random() / 3, 3)) for x in range(side) for y in range(side)]
    walls = [(4 + 8 * row, y + 10 * (row % 2), 0.4, 16) for row in range(3) for y in range(-side // 40 * 20 - 20, side // 2 + 40, 20)]
    return places, walls, (40 + side / 2, 0)


def jaywalk(side: int, rate: int, seconds: int, threads: int) -> float:
    """Milliseconds for one step, finding the ways included."""
    places, walls, target = scene(side)
    text = f"mode = 'kinematic'\nrate = {rate}\n[[crowd]]\nradius = {RADIUS}\nspeed = {SPEED}\ntarget = {list(target)}\nplaces = {json.dumps(places)}\n"
    text += "".join(f"[[obstacle]]\nat = {[x, y]}\nsize = {size}\n" for x, y, *size in walls)
    with tempfile.TemporaryDirectory() as folder:
        (level := Path(folder) / "level.toml").write_text(text)
        command = [sys.argv[1], "run", str(level), "--seconds", str(seconds), "--threads", str(threads), "--json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["step_cost"] / 1e3


def peer(side: int, rate: int, seconds: int) -> float:
    """The same for JuPedSim's collision-free speed model, which runs on one core."""
    places, walls, target = scene(side)
    blocks = shapely.union_all([shapely.box(x - width / 2, y - height / 2, x + width / 2, y + height / 2) for x, y, width, height in walls])
    ground = shapely.box(-2 * side, -2 * side, 2 * side, 2 * side).difference(blocks)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=ground, dt=1 / rate)
    stage = simulation.add_waypoint_stage(target, 1.0)
    journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
    for place in places:
        simulation.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(
            position=place, journey_id=journey, stage_id=stage, radius=RADIUS, desired_speed=SPEED))
    started = time.process_time()
    simulation.iterate(seconds * rate)
    return (time.process_time() - started) * 1e3 / (seconds * rate)


if __name__ == "__main__":
    one, two, theirs = jaywalk(100, 60, 10, 1), jaywalk(100, 60, 10, 2), peer(100, 60, 10)
    print(f"10,000 walkers: {one:.2f} ms on one thread, {two:.2f} on two; JuPedSim {theirs:.1f} ms ({theirs / one:.0f}x and {theirs / two:.0f}x ours)")
    for rate in (30, 60):
        cost = jaywalk(317, rate, 60, 2)
        print(f"100,489 walkers at {rate} steps a second: {cost:.1f} ms, {1e3 / rate / cost:.1f}x real time")
