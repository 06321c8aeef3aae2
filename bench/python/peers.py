"""Times the Python package beside its peers, in one run, and checks their results."""

import argparse
import importlib
import importlib.util
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import scipy.sparse.linalg

import yoke

ROUNDS = 7
ITERATIONS = 100
WARM_UP_SECONDS = 2
BATCH_SECONDS = 0.002


class Row(NamedTuple):
    work: str
    peer: str
    our_seconds: float
    their_seconds: float


def check(right: object, what: str) -> None:
    if not right:
        sys.exit(f"{what}: the results differ")


def seconds_of(call: Callable[[], object], calls: int = 1) -> float:
    return timeit.timeit(call, number=calls) / calls


def race(work: str, peer: str, ours: Callable[[], float], theirs: Callable[[], float]) -> Row:
    """The two take turns, and each gives its time."""
    times = [(ours(), theirs()) for _ in range(ROUNDS)]
    return Row(work, peer, *map(statistics.median, zip(*times, strict=True)))


def short_call() -> Row:
    space = yoke.select_space("cpu")
    x, y, ours, theirs = np.random.default_rng(1).random((4, 16))
    row = race(
        "add of 16 elements",
        "numpy.add",
        partial(seconds_of, lambda: yoke.add(space, x, y, ours), 100_000),
        partial(seconds_of, lambda: np.add(x, y, out=theirs), 100_000),
    )
    check(np.array_equal(ours, theirs), row.work)
    return row


def imports() -> Row:
    def seconds(module: str) -> float:
        program = f"from time import perf_counter as t; s = t(); import {module}; print(t() - s)"
        return float(subprocess.check_output([sys.executable, "-c", program]))

    return race("import", "numpy", partial(seconds, "yoke"), partial(seconds, "numpy"))


def large_operations(space: yoke.ExecutionSpace, program: Path, *, own: bool) -> Iterator[Row]:
    """On yoke's own arrays, or on NumPy's. The program checks C++'s results itself."""

    def operand(*shape: int) -> Any:
        values = np.random.default_rng(2).uniform(-1, 1, shape)
        return yoke.to_space(space, values) if own else values

    def in_python(call: Callable[[], object]) -> float:
        """The median of batches, as in the program. A long call is a batch by itself."""

        def batch(calls: int) -> float:
            return (seconds_of(call, calls) * calls + seconds_of(space.fence)) / calls

        # The system is still taking back the memory of the program that has just ended.
        warm = time.perf_counter() + WARM_UP_SECONDS
        while time.perf_counter() < warm:
            one = batch(1)
        return statistics.median(batch(math.ceil(BATCH_SECONDS / one)) for _ in range(15))

    def in_cxx(name: str, size: int) -> float:
        with tempfile.NamedTemporaryFile(suffix=".json") as file:
            options = [
                "--size",
                str(size),
                "--type",
                "f64",
                "--backends",
                space.name,
                "--json",
                file.name,
            ]
            subprocess.check_output([program, "compare", name, *options])
            return float(json.loads(Path(file.name).read_bytes())["results"][0]["seconds"])

    length, side = 1 << 25, 1024
    x, y, a, b, c = operand(length), operand(length), *(operand(side, side) for _ in range(3))
    total = yoke.Array(space, ())
    cases: list[tuple[str, int, Callable[[], object]]] = [
        ("axpy", length, partial(yoke.axpy, space, 0.7, x, y)),
        ("dot", length, partial(yoke.dot, space, x, y, total)),
        ("matmul", side, partial(yoke.matmul, space, a, b, c)),
    ]
    for name, size, call in cases:
        work = f"{name} of {size}" + ("" if own else ", NumPy's")
        yield race(work, "C++", partial(in_python, call), partial(in_cxx, name, size))
    left, right, product = (np.asarray(yoke.to_host(space, part)) for part in (a, b, c))
    check(np.allclose(product, left @ right), "matmul")


def conjugate_gradients(space: yoke.ExecutionSpace, side: int) -> Row | None:
    """Beside SciPy on a CPU, and beside CuPy, if it is installed, on a GPU."""
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    matrix = scipy.sparse.kronsum(scipy.sparse.kronsum(line, line), line, format="csr")
    a = yoke.SparseMatrix(space, matrix)
    b: Any = np.random.default_rng(3).random(side**3)
    arrays: ModuleType = np
    solve = scipy.sparse.linalg.cg
    if space.kind == "cuda":
        if importlib.util.find_spec("cupy") is None:
            return None
        arrays = importlib.import_module("cupy")
        solve = importlib.import_module("cupyx.scipy.sparse.linalg").cg
        matrix, b = (
            importlib.import_module("cupyx.scipy.sparse").csr_matrix(matrix),
            arrays.asarray(b),
        )
    ours, theirs = arrays.zeros_like(b), arrays.zeros_like(b)

    def with_yoke() -> None:
        ours[:] = 0
        yoke.solvers.cg(space, a, b, ours, tolerance=0, max_iterations=ITERATIONS)

    def with_peer() -> None:
        theirs[:] = solve(matrix, b, rtol=0, maxiter=ITERATIONS)[0]
        float(theirs[0])  # Waits for a GPU.

    work = f"{ITERATIONS} iterations of cg on {side}³"
    row = race(
        work,
        "SciPy" if arrays is np else "CuPy",
        partial(seconds_of, with_yoke),
        partial(seconds_of, with_peer),
    )
    check(arrays.allclose(ours, theirs, rtol=1e-6), work)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", help="such as cpu or cuda; by default a GPU if there is one")
    parser.add_argument(
        "--program",
        type=Path,
        default=Path(yoke.__file__).parent / "bin/yoke",
        help="the yoke program",
    )
    arguments = parser.parse_args()
    space = yoke.select_space(arguments.backend)
    on_host = space.memory_space == "host"
    print(f"{'on ' + space.name:32}{'peer':>10}{'yoke, µs':>14}{'peer, µs':>14}{'yoke/peer':>11}")
    for row in [
        short_call(),
        imports(),
        *large_operations(space, arguments.program, own=True),
        *(large_operations(space, arguments.program, own=False) if on_host else ()),
        conjugate_gradients(space, 128),
    ]:
        if row is not None:
            times = f"{row.our_seconds * 1e6:14.2f}{row.their_seconds * 1e6:14.2f}"
            print(f"{row.work:32}{row.peer:>10}{times}{row.their_seconds / row.our_seconds:11.2f}")


if __name__ == "__main__":
    main()
