#!/usr/bin/env python3
"""Jaywalk against SUMO and RVO2, in one run.

    pip install eclipse-sumo pyrvo
    python3 benches/peers.py target/release/jaywalk
"""
import csv
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyrvo
import sumo

FOLDER = Path(tempfile.mkdtemp())


def run(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def jaywalk(level: str, steps: int, *options: object) -> float:
    """Seconds for one step."""
    (FOLDER / "level.toml").write_text(level)
    return json.loads(run(sys.argv[1], "run", FOLDER / "level.toml", "--steps", steps, "--json", *options))["step_cost"] / 1e6


def sumo_rate(blocks: int, cars: int, steps: int) -> float:
    """Car-steps a second on a grid of two-lane streets with 40 m between junctions, by SUMO's own count."""
    tools, net, routes = Path(sumo.SUMO_HOME) / "bin", FOLDER / "grid.net.xml", FOLDER / "grid.rou.xml"
    run(tools / "netgenerate", "--grid", "--grid.number", blocks + 1, "--grid.length", 40, "--default.speed", 8, "--no-turnarounds", "-o", net)
    edges = re.findall(r'<edge id="(\w+)" from="(\w+)" to="(\w+)"', net.read_text())
    onward: dict[str, list] = {}
    for edge in edges:
        onward.setdefault(edge[1], []).append(edge)
    rng, lines = random.Random(1), ['<routes><vType id="car" length="4.2" maxSpeed="8"/>']
    for number, start in enumerate(rng.sample(edges, cars)):
        way = [start]
        while len(way) < steps / 60 / 4 + 3:
            way.append(rng.choice([edge for edge in onward[way[-1][2]] if edge[2] != way[-1][1]]))
        lines.append(f'<vehicle id="{number}" type="car" depart="0"><route edges="{" ".join(edge[0] for edge in way)}"/></vehicle>')
    routes.write_text("\n".join([*lines, "</routes>"]))
    # Its drivers decide at every tenth step, as Jaywalk's do on average in these towns.
    log = run(tools / "sumo", "-n", net, "-r", routes, "--step-length", 0.017, "--default.action-step-length", 0.17, "--end", steps * 0.017, "--no-step-log", "--no-warnings", "--duration-log.statistics")
    return float(re.search(r"UPS: ([\d.e+]+)", log)[1])


def cars() -> None:
    for blocks, count, steps in ((4, 24, 36_000), (24, 1000, 3000), (76, 10_000, 1200)):
        side = range(blocks * 4 + 1)
        tiles = "\n".join("".join("." if column % 4 == 0 or row % 4 == 0 else "#" for column in side) for row in side)
        level = f"[map]\ntiles = '''\n{tiles}\n'''\n[[traffic]]\ncount = {count}"
        heats = [(count / jaywalk(level, steps), sumo_rate(blocks, count, steps)) for _ in range(3)]
        ours, theirs = sorted(heats, key=lambda heat: heat[0] / heat[1])[1]
        print(f"{count} safe cars: {ours / 1e6:.2f} million car-steps a second; SUMO {theirs / 1e6:.2f} (ours is {ours / theirs:.1f}x)")


def walkers() -> None:
    level = "mode = 'kinematic'\nrate = 30\n[[crowd]]\ncount = 100000\narea = [[-126, -126], [126, 126]]\nspeed = 3\ntarget = [0, 0]\nslow_distance = 1.5"
    ours = jaywalk(level, 600, "--trace", FOLDER / "trace.csv", "--every", 600)
    with (FOLDER / "trace.csv").open() as rows:
        places = [(float(row["x"]), float(row["y"])) for row in csv.DictReader(rows) if row["step"] == "600"]
    simulator = pyrvo.RVOSimulator(1 / 30, 2.0, 10, 1.0, 1.0, 0.4, 3.0)
    for x, y in places:
        scale = -3 / max((x * x + y * y) ** 0.5, 1e-6)
        simulator.set_agent_pref_velocity(simulator.add_agent((x, y)), (x * scale, y * scale))
    started = time.perf_counter()
    for _ in range(10):
        simulator.do_step()
    theirs = (time.perf_counter() - started) / 10
    print(f"100,000 walkers: {ours * 1e3:.2f} ms; RVO2 {theirs * 1e3:.0f} ms ({theirs / ours:.0f}x ours)")


if __name__ == "__main__":
    cars()
    walkers()
