"""The dense operations against NumPy, SciPy and math.fsum."""

import math

import numpy as np
import pytest
import scipy.ndimage
import scipy.special
from hypothesis import given
from hypothesis import strategies as st
from support import here, reals, same_bits, scattered, seeds, space, there

import yoke

shapes = st.lists(st.integers(0, 9), max_size=4).map(tuple)
sides = st.integers(0, 20)


def whole_numbers(random, shape, dtype):
    """Their sums and products are exact, so the order of rounding cannot matter."""
    return np.asarray(random.integers(1, 50, shape), dtype)


@given(seeds, shapes, reals)
def test_vector_operations(seed, shape, dtype):
    random = np.random.default_rng(seed)
    x, y = whole_numbers(random, shape, dtype), whole_numbers(random, shape, dtype)
    u, v, w = (scattered(random, values) for values in (x, y, y))
    for call, expected in [
        (lambda: yoke.add(space, u, v, w), x + y),
        (lambda: yoke.multiply(space, u, v, w), x * y),
        (lambda: yoke.triad(space, 3, u, v, w), 3 * x + y),
        (lambda: yoke.copy(space, v, w), y),
        (lambda: yoke.axpy(space, np.float32(2), u, w), 2 * x + y),
        (lambda: yoke.axpby(space, 1.0, u, np.array(0.5), w), 2 * x + y / 2),
        (lambda: yoke.scale(space, -2, w), -4 * x - y),
        (lambda: yoke.fill(space, 0.1, w), np.full(shape, 0.1, dtype)),
    ]:
        call()
        assert same_bits(w, expected)


@given(seeds, shapes, reals)
def test_reductions(seed, shape, dtype):
    random = np.random.default_rng(seed)
    x = np.asarray(whole_numbers(random, shape, dtype) - 25)
    u = scattered(random, x)
    result = yoke.Array(space, (), dtype)
    for reduction, operands, expected in [
        (yoke.sum, [u], x.sum()),
        (yoke.dot, [u, u], (x * x).sum()),
        (yoke.exact_sum, [u], x.sum()),
        (yoke.exact_dot, [u, u], (x * x).sum()),
        (yoke.norm1, [u], abs(x).sum()),
        (yoke.norm2, [u], np.sqrt((x * x).sum())),
        (yoke.norm_max, [u], abs(x).max(initial=0)),
        (yoke.minimum, [u], x.min(initial=np.inf)),
        (yoke.maximum, [u], x.max(initial=-np.inf)),
    ]:
        assert reduction(space, *operands) == expected
        reduction(space, *operands, result)
        assert float(result) == expected
    place = yoke.Array(space, (), int)
    yoke.argmax_abs(space, u, place)
    assert yoke.argmax_abs(space, u) == int(place) == (abs(x).argmax() if x.size else -1)
    for axis in range(-x.ndim, x.ndim):
        sums = scattered(random, np.ones_like(x.sum(axis), shape=x.sum(axis).shape))
        yoke.sum_along(space, axis, u, sums)
        assert np.array_equal(here(sums), x.sum(axis))


@given(st.lists(st.floats(-1e300, 1e300), max_size=50))
def test_exact_sum_is_fsum(terms):
    assert yoke.exact_sum(space, there(np.array(terms, float))) == math.fsum(terms)


def test_a_queued_result_is_the_next_scalar():
    x, y = there(np.array([1.0, 2.0])), there(np.array([3.0, 4.0]))
    projection = yoke.Array(space, ())
    yoke.dot(space, x, y, projection)
    yoke.axpy(space, projection, x, y)
    assert same_bits(y, [14.0, 26.0])


@given(seeds, sides, sides, sides, reals)
def test_products(seed, m, n, k, dtype):
    random = np.random.default_rng(seed)
    a, b, c = (whole_numbers(random, (2, *shape), dtype) for shape in [(m, k), (k, n), (m, n)])
    p, q, r = (scattered(random, values) for values in (a, b, c))
    yoke.gemm_batched(space, 2, p, q, 3, r)
    assert np.array_equal(here(r), 2 * a @ b + 3 * c)
    yoke.matmul(space, p[0], q[1], r[0])
    yoke.gemm(space, 1.0, p[1], q[0], -1.0, r[0])
    assert np.array_equal(here(r[0]), a[1] @ b[0] - a[0] @ b[1])
    x, y = whole_numbers(random, k, dtype), whole_numbers(random, m, dtype)
    result = scattered(random, y)
    yoke.gemv(space, 2, p[0], scattered(random, x), 3, result)
    assert np.array_equal(here(result), 2 * a[0] @ x + 3 * y)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_products_of_16_bit_numbers(dtype):
    a, wide, narrow = (yoke.Array(space, (3, 3), kind) for kind in (dtype, "float32", dtype))
    yoke.fill(space, 1.5, a)
    yoke.matmul(space, a, a, wide)
    yoke.matmul(space, a, a, narrow)
    assert wide[2, 1].item() == narrow[2, 1].item() == 6.75


@pytest.mark.parametrize(
    ("boundary", "mode"), [("zero", "constant"), ("nearest",) * 2, ("wrap",) * 2]
)
@pytest.mark.parametrize(("taps", "shape"), [((5,), (40,)), ((3, 5), (9, 11))])
def test_convolve(boundary, mode, taps, shape):
    random = np.random.default_rng(1)
    weights, x = whole_numbers(random, taps, float), whole_numbers(random, shape, float)
    y = yoke.Array(space, shape)
    yoke.convolve(space, there(weights), there(x), y, boundary)
    assert same_bits(y, scipy.ndimage.convolve(x, weights, mode=mode))


def test_solve_batched():
    matrices = there(np.array([[[0.0, 1], [4, 0]], [[1, 2], [2, 4]]]))
    vectors, status = there(np.array([[3.0, 8], [2, 4]])), yoke.Array(space, 2, "int32")
    yoke.solve_batched(space, matrices, vectors, status)
    assert here(vectors).tolist() == [[2, 3], [2, 4]]
    assert here(status).tolist() == [0, 2]


@given(seeds, st.integers(0, 300), st.sampled_from(["f4", "f8", "i4", "i8", "u4", "u8"]))
def test_sorts(seed, count, dtype):
    random = np.random.default_rng(seed)
    keys = random.integers(-20, 20, count).astype(dtype)
    rows = random.random((count, 2)).astype("complex128")
    expected = np.argsort(keys, kind="stable")
    order, moved = yoke.Array(space, count, "int32"), yoke.Array(space, rows.shape, complex)
    yoke.argsort(space, there(keys), order)
    yoke.gather(space, order, there(rows), moved)
    alone, paired, values = (scattered(random, part) for part in (keys, keys, rows))
    yoke.sort(space, alone)
    yoke.sort(space, paired, values)
    assert np.array_equal(here(order), expected)
    assert same_bits(alone, keys[expected]) and same_bits(paired, keys[expected])
    assert same_bits(moved, rows[expected]) and same_bits(values, rows[expected])


@given(seeds, st.integers(0, 300), st.sampled_from([bool, np.int32]))
def test_operations_on_indices(seed, count, mask_type):
    random = np.random.default_rng(seed)
    cells, terms = random.integers(0, 7, count), whole_numbers(random, count, float)
    starts, order, sums = (
        yoke.Array(space, 8, int),
        yoke.Array(space, count, int),
        yoke.Array(space, 7),
    )
    yoke.bin(space, there(cells), starts, order)
    assert np.array_equal(np.diff(here(starts)), np.bincount(cells, minlength=7))
    assert np.array_equal(here(order), np.argsort(cells, kind="stable"))
    yoke.scatter_sum(space, there(cells), there(terms), 50, sums)
    assert np.array_equal(here(sums), np.bincount(cells, terms, 7))
    kept = yoke.compact(space, scattered(random, (cells % 3).astype(mask_type)), order)
    assert np.array_equal(here(order[:kept]), np.flatnonzero(cells % 3))


def test_random_fills_follow_their_seed():
    x, again, other = (yoke.Array(space, 100_000) for _ in range(3))
    for fill, mean, variance in [(yoke.fill_uniform, 0.5, 1 / 12), (yoke.fill_normal, 0, 1)]:
        for seed, array in [(2**63, x), (2**63, again), (0, other)]:
            fill(space, seed, array)
        assert same_bits(x, here(again)) and not same_bits(x, here(other))
        assert (here(x).mean(), here(x).var()) == pytest.approx((mean, variance), abs=0.02)


ORACLES = {"erf": scipy.special.erf, "erfc": scipy.special.erfc, "rsqrt": lambda x: x**-0.5}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", sorted({*yoke.math.__all__} - {"sincos"}))
def test_elementary_functions(name, dtype):
    random = np.random.default_rng(len(name))
    function, oracle = getattr(yoke.math, name), ORACLES.get(name) or getattr(np, name)
    inputs = random.uniform(
        0.1, 0.9, (2 if name in ("pow", "hypot", "atan2") else 1, 7, 30)
    ).astype(dtype)
    dense = yoke.Array(space, (7, 30), dtype)
    function(space, *map(there, inputs), dense)
    assert here(dense) == pytest.approx(
        oracle(*inputs.astype(float)), rel=4 * float(np.finfo(dtype).eps), abs=0
    )
    views = [scattered(random, values) for values in inputs]
    function(space, *views, views[0])
    assert same_bits(views[0], here(dense))
    if dtype is np.float64:
        assert function(*inputs[:, 3, 4]) == dense[3, 4].item()


@pytest.mark.parametrize("in_place", [None, 0, 1])
def test_sincos_has_the_bits_of_sin_and_cos(in_place):
    values = np.linspace(-40, 40, 33)
    x, outs = there(values.copy()), [yoke.Array(space, 33), yoke.Array(space, 33)]
    if in_place is not None:
        outs[in_place] = x
    yoke.math.sincos(space, x, *outs)
    assert same_bits(outs[0], [yoke.math.sin(value) for value in values])
    assert same_bits(outs[1], [yoke.math.cos(value) for value in values])
    assert yoke.math.sincos(0.5) == (yoke.math.sin(0.5), yoke.math.cos(0.5))


def test_sincos_writes_nothing_if_it_refuses():
    x, out = there(np.ones(3)), yoke.Array(space, 3)
    for other, cause in [(out, "overlap"), (yoke.Array(space, 4), "cos_out")]:
        with pytest.raises(yoke.Error, match=cause):
            yoke.math.sincos(space, x, out, other)
    assert same_bits(out, np.zeros(3))


def test_a_function_of_two_takes_a_number_for_either():
    x, out = there(np.array([1.0, 2.0, 3.0])), yoke.Array(space, 3)
    yoke.math.pow(space, x, 2, out)
    assert same_bits(out, [1.0, 4.0, 9.0])
    yoke.math.pow(space, np.float64(2), x, out)
    assert same_bits(out, [2.0, 4.0, 8.0])
