"""A bad argument raises an error that names it and the remedy, and no output changes."""

import numpy as np
import pytest
from support import HandMade, OnlyDLPack, gpu_only, here, host, once, space, there

import yoke


def read_only(array):
    array.flags.writeable = False
    return array


BAD_OUTPUTS = {
    "read-only": (read_only(np.ones(4)), yoke.BadArray, "is read-only; pass a writable"),
    "read-only DLPack": (OnlyDLPack(read_only(np.ones(4))), yoke.BadArray, "is read-only"),
    "broadcast": (np.broadcast_to(1.0, 4), yoke.BadArray, "is broadcast along axis 0.*copy"),
    "writable broadcast": (HandMade(np.ones(1), 4, stride=0), yoke.BadArray, "is broadcast"),
    "swapped": (
        np.ones(4, np.dtype(float).newbyteorder()),
        yoke.BadArray,
        "is byte-swapped.*astype",
    ),
    "list": ([1.0] * 4, yoke.WrongType, "is of type list.*numpy.asarray"),
    "float32": (np.ones(4, "f4"), yoke.WrongType, "holds float32.*must be float64, like x.*astype"),
    "strings": (np.array(list("abcd")), yoke.WrongType, "holds items of the format"),
    "dates": (np.zeros(4, "datetime64[s]"), yoke.BadArray, "cannot be borrowed from its ndarray"),
    "rank": (np.ones((2, 2)), yoke.WrongType, "has rank 2, but it must have rank 1"),
    "rank 7": (np.ones((1,) * 7), yoke.WrongType, "has rank 7"),
    "misaligned": (np.zeros(33, "u1")[1:].view(float), yoke.BadArray, "is not aligned"),
    "packed": (np.zeros(4, "f8,u1")["f0"], yoke.BadArray, "has a stride of 9 bytes"),
    "a copy": (
        HandMade(np.ones(4), 4, version=1, flags=2),
        yoke.BadArray,
        "is lent only as a copy",
    ),
    "version 2": (HandMade(np.ones(4), 4, version=2), yoke.BadArray, "has DLPack's version 2"),
    "negative length": (HandMade(np.ones(4), -4), yoke.BadArray, "is a bad View"),
    "lanes": (HandMade(np.ones(4), 4, lanes=2), yoke.WrongType, "holds DLPack's type 2"),
    "CUDA": (
        HandMade(np.ones(4), 4, device=(2, 1)),
        yoke.BadArray,
        'is on the device cuda:1.*"cuda:1"',
    ),
    "ROCm": (
        HandMade(np.ones(4), 4, device=(10, 0)),
        yoke.BadArray,
        r"is on DLPack's device \(10, 0\)",
    ),
}


@once
@pytest.mark.parametrize("case", BAD_OUTPUTS)
def test_an_output_is_never_copied_in_secret(case):
    output, kind, words = BAD_OUTPUTS[case]
    with pytest.raises(kind, match=f"^axpy: y {words}"):
        yoke.axpy(host, 2.0, np.ones(4), output)


@once
def test_a_read_only_or_broadcast_input_is_fine():
    z = np.zeros(4)
    yoke.add(host, np.broadcast_to(1.0, 4), OnlyDLPack(read_only(np.arange(4.0))), z)
    assert z.tolist() == [1, 2, 3, 4]


def test_errors_are_yokes_and_pythons_own():
    for kind, usual in [
        (yoke.WrongType, TypeError),
        (yoke.BadArray, ValueError),
        (yoke.OutOfMemory, MemoryError),
    ]:
        assert issubclass(kind, yoke.Error) and issubclass(kind, usual)
    with pytest.raises(yoke.OutOfMemory, match='"huge": out of memory'):
        yoke.Array(space, 2**50, label="huge")
    with pytest.raises(yoke.NoGpu):
        yoke.select_space("cuda:200")
    with pytest.raises(yoke.Error, match='unknown backend "gpu"'):
        yoke.select_space("gpu")


def test_what_cxx_would_not_compile_is_refused():
    x, counts, square = there(np.arange(4.0)), there(np.arange(4)), yoke.Array(space, (4, 4))
    for words, call in {
        "shapes must be equal": lambda: yoke.add(space, x[:3], x[:3], x),
        "overlap": lambda: yoke.axpy(space, 1, x[1:], x[:-1]),
        "x holds int64, but its dtype must be float32 or float64": lambda: yoke.sum(space, counts),
        "a must be a real number": lambda: yoke.scale(space, "2", x),
        "a has rank 1": lambda: yoke.scale(space, np.ones(1), x),
        "cannot hold the value 0.5": lambda: yoke.fill(space, 0.5, counts),
        f"cannot hold the value {2**63}": lambda: yoke.fill(space, 2**63, counts),
        "result has rank 1": lambda: yoke.sum(space, square, x),
        "order holds float64": lambda: yoke.argsort(space, counts, x),
        "keys has rank 2": lambda: yoke.sort(space, square),
        "b has rank 1": lambda: yoke.matmul(space, square, x, square),
        "no axis -3": lambda: yoke.sum_along(space, -3, square, x),
        'boundary is "mirror"': lambda: yoke.convolve(space, x, x, x, "mirror"),
        "exp: x is of type list": lambda: yoke.math.exp(space, [1.0] * 4, x),
        "exp: .*shapes must be equal": lambda: yoke.math.exp(space, x[:2], x),
        "dtype is float128": lambda: yoke.Array(space, 1, "float128"),
        "negative": lambda: yoke.Array(space, (2, -1)),
    }.items():
        with pytest.raises(yoke.Error, match=words):
            call()
    assert here(x).tolist() == here(counts).tolist() == [0, 1, 2, 3]


@gpu_only
def test_data_never_moves_by_itself():
    x = yoke.Array(space, 4, label="pressure")
    with pytest.raises(yoke.Error, match=r"y is in host memory.*copy it"):
        yoke.axpy(space, 1, x, np.ones(4))
    with pytest.raises(yoke.Error, match=r'x \("pressure"\) is in device memory'):
        yoke.sum(host, x)
    with pytest.raises(BufferError, match="to_host"):
        np.asarray(x)
