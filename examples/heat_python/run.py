"""Lets two hot spots spread through a cube with cold walls, and plots its middle plane."""

import argparse
from pathlib import Path

import heat_solver
import numpy as np
from matplotlib.figure import Figure

import yoke

POINTS = 65
RATIO = 0.125
STEPS_PER_PICTURE = 100
PICTURES = 4


def main(backend: str | None, output: Path) -> None:
    space = yoke.select_space(backend)
    field = yoke.Array(space, (POINTS, POINTS, POINTS), label="field")
    field[24:41, 12:24, 12:24] = 1.0
    field[28:37, 36:52, 40:48] = 2.0

    figure = Figure(figsize=(12, 3), layout="constrained")
    for number, axes in enumerate(figure.subplots(1, PICTURES)):
        if number > 0:
            heat_solver.advance(space, field, RATIO, STEPS_PER_PICTURE)
        plane = np.asarray(yoke.to_host(space, field[POINTS // 2]))
        figure.colorbar(axes.imshow(plane, cmap="inferno", origin="lower"), label="temperature")
        axes.set_title(f"step {number * STEPS_PER_PICTURE}")
    figure.savefig(output)
    print(f"heat on {space.name}: {yoke.exact_sum(space, field).hex()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", help="such as cpu or cuda; by default a GPU if there is one")
    parser.add_argument("--output", type=Path, default=Path("heat.png"))
    arguments = parser.parse_args()
    main(arguments.backend, arguments.output)
