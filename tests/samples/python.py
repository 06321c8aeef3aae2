from support import once, poisson, space

import yoke


@once
def test_first_calls():
    # sample: python-first
    import numpy as np

    import yoke

    space = yoke.select_space("cpu")
    x, y = np.arange(4.0), np.ones(4)
    yoke.axpy(space, 2.0, x, y)  # y = 2·x + y, in NumPy's own memory
    total = yoke.exact_sum(space, y)  # 16.0
    # end sample
    assert total == 16


def test_arrays():
    import numpy as np

    # sample: python-arrays
    field = yoke.to_space(space, np.zeros((6, 6)))  # a yoke.Array, on the GPU if the space is one
    interior = field[1:-1, 1:-1]  # a view
    yoke.math.exp(space, interior, interior)
    seen = np.asarray(yoke.to_host(space, field))  # waits
    # end sample
    assert seen.sum() == 16


def test_solver():
    matrix = poisson(5)
    b = yoke.Array(space, 25)
    b[:] = 1
    # sample: python-solver
    a = yoke.SparseMatrix(space, matrix)  # any format of scipy.sparse
    x = yoke.Array(space, a.rows)
    jacobi = yoke.solvers.Jacobi(space, a)
    report = yoke.solvers.cg(space, a, b, x, tolerance=1e-10, preconditioner=jacobi)
    # end sample
    assert report.converged


@once
def test_compare():
    import numpy as np

    # sample: python-compare
    def norm(trial):
        x = trial.input(np.linspace(0, 1, 100_000))
        trial.result("norm", yoke.norm2(trial.space, x))

    comparison = yoke.compare(norm)  # on serial, cpu and a GPU if there is one
    # end sample
    assert comparison.same_bits
