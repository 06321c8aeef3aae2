"""Times the Python package beside its peers, in one run, and checks their results."""

import argparse
import importlib
import importlib.util
import math
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import from_cxx
import numpy as np
import scipy.sparse
import scipy.sparse.linalg

import yoke

ITERATIONS = 100
BATCH_SECONDS = 0.02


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


def race(
    work: str, peer: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int = 7
) -> Row:
    """The two take turns, and each gives its time."""
    times = [(ours(), theirs()) for _ in range(rounds)]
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


def large_operations(space: yoke.ExecutionSpace, *, own: bool) -> Iterator[Row]:
    """Both sides are timed on the same arrays, which are yoke's own or NumPy's."""
    length, side = 1 << 25, 1024
    random = np.random.default_rng(2)
    cases: dict[str, tuple[tuple[float, ...], list[tuple[int, ...]]]] = {
        "axpy": ((0.7,), [(length,), (length,)]),
        "dot": ((), [(length,), (length,), ()]),
        "matmul": ((), [(side, side)] * 3),
    }

    def in_python(call: Callable[[], object], calls: int) -> float:
        return seconds_of(call, calls) + seconds_of(space.fence) / calls

    for name, (scalars, shapes) in cases.items():
        values = [np.asarray(random.uniform(-1, 1, shape)) for shape in shapes]
        copies = [yoke.to_space(space, operand) for operand in values]
        operands = [yoke.to_space(space, operand) for operand in values] if own else values
        our_call = partial(getattr(yoke, name), space, *scalars, *operands)
        in_cxx = partial(getattr(from_cxx, name), space, *scalars, *operands)

        work = f"{name} of {shapes[0][0]}" + ("" if own else ", NumPy's")
        our_call()
        getattr(from_cxx, name)(space, *scalars, *copies, 1)
        ours, theirs = (
            np.asarray(yoke.to_host(space, arrays[-1])) for arrays in (operands, copies)
        )
        check(np.array_equal(ours, theirs), work)
        calls = math.ceil(BATCH_SECONDS / in_cxx(1))
        yield race(work, "C++", partial(in_python, our_call, calls), partial(in_cxx, calls), 51)
        if name == "matmul":  # After the timing, which NumPy's threads would disturb.
            check(np.allclose(ours, values[0] @ values[1]), work)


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


def all_rows(space: yoke.ExecutionSpace) -> Iterator[Row]:
    yield short_call()
    yield imports()
    yield from large_operations(space, own=True)
    if space.memory_space == "host":
        yield from large_operations(space, own=False)
    if row := conjugate_gradients(space, 128):
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", help="such as cpu or cuda; by default a GPU if there is one")
    arguments = parser.parse_args()
    space = yoke.select_space(arguments.backend)
    print(f"{'on ' + space.name:32}{'peer':>10}{'yoke, µs':>14}{'peer, µs':>14}{'yoke/peer':>11}")
    for row in all_rows(space):
        times = f"{row.our_seconds * 1e6:14.2f}{row.their_seconds * 1e6:14.2f}"
        ratio = row.their_seconds / row.our_seconds
        print(f"{row.work:32}{row.peer:>10}{times}{ratio:11.2f}", flush=True)


if __name__ == "__main__":
    main()
