"""A user's C++ through yoke/python.hpp, and the module's bits against C++'s."""

import runpy
from pathlib import Path

import extension
import heat_solver
import numpy as np
import pytest
from hypothesis import given
from support import (
    OnlyDLPack,
    gpu_only,
    here,
    host,
    once,
    poisson,
    reals,
    run_python,
    same_bits,
    scattered,
    seeds,
    space,
    there,
)

import yoke


@given(seeds, reals)
def test_the_module_has_the_bits_of_cxx(seed, dtype):
    random = np.random.default_rng(seed)
    x = scattered(random, random.normal(size=(37, 61)).astype(dtype))
    assert extension.reductions(space, x) == (
        yoke.sum(space, x),
        yoke.dot(space, x, x),
        yoke.norm2(space, x),
    )

    a, ours = scattered(random, random.normal(size=(9, 30))), yoke.Array(space, (9, 9))
    theirs = scattered(random, np.zeros((9, 9)))
    yoke.gemm(space, 0.1, a, a.T, 0.1, ours)
    extension.product(space, 0.1, a, a.T, theirs)
    assert same_bits(ours, here(theirs))

    yoke.fill_normal(space, seed, ours[0])
    assert same_bits(ours[0], here(extension.normals(space, seed, 9)))
    yoke.math.exp(space, ours[0], ours[1])
    assert same_bits(ours[1], here(extension.exponentials(space, OnlyDLPack(ours[0]))))


def test_a_solve_has_the_bits_of_cxx(tmp_path):
    a, b = yoke.SparseMatrix(space, poisson(9) / 7), there(np.arange(81.0))
    yoke.write_matrix_market(space, a, tmp_path / "a.mtx")
    ours, theirs = yoke.Array(space, 81), yoke.Array(space, 81)
    assert yoke.solvers.cg(space, a, b, ours).iterations == extension.solve(
        space, str(tmp_path / "a.mtx"), b, theirs
    )
    assert same_bits(ours, here(theirs))


def test_a_function_returns_arrays_and_spaces():
    other = extension.other_queue(space)
    result = extension.exponentials(other, there(np.zeros(2)))
    assert (result.label, result.space, here(result).tolist()) == ("exponentials", other, [1, 1])


@once
def test_a_view_refuses_what_it_would_have_to_copy():
    values = np.arange(6.0).reshape(2, 3)
    assert extension.corner(np.asfortranarray(values)) == 3
    with pytest.raises(yoke.BadArray, match=r"stride of 3 along axis 0.*asfortranarray"):
        extension.corner(values)
    with pytest.raises(yoke.BadArray, match="an output is read-only"):
        extension.slow_sevens(host, np.frombuffer(bytes(8)), 1)
    with pytest.raises(yoke.WrongType, match="an output is of type list"):
        extension.slow_sevens(host, [0.0], 1)
    with pytest.raises(TypeError, match="float64, rank 1"):
        extension.slow_sevens(host, np.zeros(3, "f4"), 1)
    with pytest.raises(yoke.Error, match="A's columns must equal"):
        extension.product(host, 1, values, values, values)


@gpu_only
def test_a_view_refuses_memory_that_its_space_cannot_reach():
    with pytest.raises(yoke.Error, match="an output is in device memory"):
        extension.slow_sevens(host, yoke.Array(space, 3), 1)
    with pytest.raises(yoke.Error, match=r"an output is in host memory.*copy it"):
        extension.slow_sevens(space, np.zeros(3), 1)


def test_the_heat_solver_matches_numpy():
    u = np.random.default_rng(1).random((5, 6, 7))
    field = there(u.copy())
    heat_solver.advance(space, field, 0.125, steps=3)
    for _ in range(3):
        around = sum(np.roll(u, shift, axis) for axis in range(3) for shift in (1, -1))
        u[1:-1, 1:-1, 1:-1] = (u + 0.125 * (around - 6 * u))[1:-1, 1:-1, 1:-1]
    assert same_bits(field, u)


@once
def test_the_heat_example_draws_its_picture(tmp_path, capsys):
    script = runpy.run_path(Path(__file__).parents[2] / "examples/heat_python/run.py")
    for backend in ("cpu:1", "cpu:3"):
        script["main"](backend, tmp_path / "heat.png")
    first, second = (
        float.fromhex(line.split()[-1]) for line in capsys.readouterr().out.splitlines()
    )
    assert 0 < first == second < 17 * 12 * 12 + 2 * 9 * 16 * 8
    assert (tmp_path / "heat.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("at_exit", [False, True])
def test_an_exports_last_owner_may_die_anywhere(at_exit):
    program = f"""
        import extension, yoke
        space = yoke.select_space()
        x = yoke.Array(space, 1000)
        yoke.fill(space, 1, x)
        capsule = x.__dlpack__()
        del x
        extension.drop_elsewhere(capsule, {at_exit})
        print("used_dltensor" in repr(capsule))
    """
    assert run_python(program) == "True"
