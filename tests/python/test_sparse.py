"""Sparse matrices and the solvers, against SciPy."""

import os
import pickle
import signal
import threading
import time

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import scipy.sparse.linalg
from hypothesis import given
from hypothesis import strategies as st
from support import here, on_gpu, poisson, reals, same_bits, scattered, seeds, space, there

import yoke
from yoke import solvers

SOLVERS = [solvers.cg, solvers.bicgstab, solvers.gmres]


@given(
    seeds,
    st.integers(1, 30),
    st.integers(1, 30),
    reals,
    st.sampled_from(["coo", "csr", "csc", "lil"]),
)
def test_a_matrix_of_any_format(seed, rows, columns, dtype, form):
    random = np.random.default_rng(seed)
    count = random.integers(0, 80)
    places = random.integers(0, rows, count), random.integers(0, columns, count)
    values = random.integers(1, 9, count).astype(dtype)
    theirs = scipy.sparse.coo_array((values, places), (rows, columns)).asformat(form)
    x = random.integers(1, 9, columns).astype(dtype)
    y = yoke.Array(space, rows, dtype)
    csr = theirs.tocsr()
    for a in (
        yoke.SparseMatrix(space, theirs),
        yoke.SparseMatrix(space, (rows, columns), *places, scattered(random, values)),
        yoke.SparseMatrix.from_csr(space, csr.shape, csr.indptr, csr.indices, csr.data),
        pickle.loads(pickle.dumps(yoke.SparseMatrix(space, csr))),
    ):
        assert (a.shape, a.entries, a.dtype) == (csr.shape, csr.nnz, csr.dtype)
        assert np.array_equal(a.to_scipy().toarray(), theirs.toarray())
    a = yoke.SparseMatrix(space, csr)
    yoke.spmv(space, a, scattered(random, x), y)
    a.set_values(space, 2 * csr.data)
    yoke.spmv(space.new_queue(), 3, a, there(x), -1, y)
    assert np.array_equal(here(y), 5 * (csr @ x))


def test_files(tmp_path):
    theirs = poisson(4) / 3
    scipy.io.mmwrite(tmp_path / "théirs.mtx", theirs, precision=17)
    a = yoke.read_matrix_market(space, tmp_path / "théirs.mtx")
    yoke.write_matrix_market(space, a, str(tmp_path / "ours.mtx"))
    assert (
        repr(a) == f"<yoke.SparseMatrix float64 (16, 16) with {theirs.nnz} entries on {space.name}>"
    )
    assert np.array_equal(scipy.io.mmread(tmp_path / "ours.mtx").toarray(), theirs.toarray())
    assert yoke.read_matrix_market(space, tmp_path / "ours.mtx", np.float32).dtype == "float32"

    (tmp_path / "bad.mtx").write_bytes(
        b"%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 \xff\n"
    )
    with pytest.raises(yoke.Error, match=r"bad.mtx.*3"):
        yoke.read_matrix_market(space, tmp_path / "bad.mtx")


def test_bad_matrices():
    one = np.zeros(1, int)
    a, x = yoke.SparseMatrix(space, poisson(2)), yoke.Array(space, 4, "float32")
    b, other = yoke.Array(space, 4), yoke.SparseMatrix(space, poisson(2, "f4"))
    for words, call in {
        "matrix is of type ndarray": lambda: yoke.SparseMatrix(space, np.eye(2)),
        "values holds int64": lambda: yoke.SparseMatrix(space, poisson(2, int)),
        "column_of": lambda: yoke.SparseMatrix(space, (1, 1), one, one + 1, np.ones(1)),
        "row_starts": lambda: yoke.SparseMatrix.from_csr(space, (2, 1), one, one, np.ones(1)),
        "x holds float32.*like a": lambda: yoke.spmv(space, a, x, x),
        "b holds float32": lambda: solvers.cg(space, a, x, x),
        "a is of type ndarray": lambda: solvers.cg(space, np.eye(4), x, x),
        "preconditioner's dtype": lambda: solvers.cg(
            space, a, b, yoke.Array(space, 4), preconditioner=solvers.Jacobi(space, other)
        ),
    }.items():
        with pytest.raises(yoke.Error, match=words):
            call()


@pytest.mark.parametrize("solver", SOLVERS)
def test_solvers_and_preconditioners(solver):
    scales = scipy.sparse.diags_array(np.linspace(1, 9, 64))
    theirs = scales @ poisson(8) @ scales
    a, b = yoke.SparseMatrix(space, theirs), np.arange(64.0)
    inverse = there(1 / theirs.diagonal())
    counts = []
    for preconditioner in (
        None,
        solvers.Jacobi(space, a),
        solvers.Jacobi(space, theirs.diagonal()),
        lambda x, y: yoke.multiply(space, inverse, x, y),
        solvers.BlockJacobi(space, a, 8),
        solvers.Chebyshev(space, a, degree=4),
    ):
        x = yoke.Array(space, 64)
        report = solver(space, a, there(b), x, tolerance=1e-11, preconditioner=preconditioner)
        assert report.converged and report.outcome == "converged" and report.residual <= 1e-11
        assert here(x) == pytest.approx(scipy.sparse.linalg.spsolve(theirs.tocsr(), b), rel=1e-8)
        counts.append(report.iterations)
    assert counts[0] > counts[1] == counts[2] == counts[3] > counts[4] > counts[5]
    assert repr(pickle.loads(pickle.dumps(report))) == repr(report)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_function_or_scipys_matrix_gives_the_same_bits(solver):
    a, b, kept = yoke.SparseMatrix(space, poisson(6)), there(np.arange(36.0)), []

    def multiply(x, y):
        yoke.spmv(space, a, x, y)
        kept.append((x, y))

    answers = [yoke.Array(space, 36) for _ in range(3)]
    for operator, x in zip((a, poisson(6), multiply), answers, strict=True):
        assert solver(space, operator, b, x).converged
        assert same_bits(x, here(answers[0]))
    for x, y in kept:  # They outlive the solve.
        assert here(y) == pytest.approx(poisson(6) @ here(x), nan_ok=True)
    assert solver(space, lambda x, y: None, b, answers[0]).outcome == "NaN or infinity"


def test_progress_can_stop_a_solve_and_an_exception_passes_through():
    a, b, seen = poisson(10), there(np.ones(100)), []

    def progress(iterations, residual):
        seen.append(iterations)
        return None if iterations < 6 else False

    report = solvers.cg(space, a, b, yoke.Array(space, 100), progress=progress, progress_interval=3)
    assert (seen, report.outcome, report.iterations) == ([3, 6], "cancelled", 6)
    with pytest.raises(ZeroDivisionError):
        solvers.cg(space, lambda x, y: 1 / 0, b, yoke.Array(space, 100))


def test_ctrl_c_stops_a_solve_while_other_threads_run():
    # GMRES(1) would take hours.
    side = 150 if on_gpu else 400
    a, b = yoke.SparseMatrix(space, poisson(side)), there(np.ones(side**2))
    x, limit = yoke.Array(space, side**2), time.monotonic() + 60
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        solvers.gmres(space, a, b, x, tolerance=0, restart=1, max_iterations=10**9)
    assert time.monotonic() < limit
    assert solvers.cg(space, poisson(3), there(np.ones(9)), x[:9]).converged
