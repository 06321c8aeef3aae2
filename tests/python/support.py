"""The space under test, which YOKE_BACKEND names, and ways to and from it."""

import ctypes
import subprocess
import sys
import textwrap

import numpy as np
import pytest
import scipy.sparse
from hypothesis import settings
from hypothesis import strategies as st

import yoke

settings.register_profile("yoke", deadline=None, derandomize=True, database=None, max_examples=40)
settings.load_profile("yoke")

space = yoke.select_space()
on_gpu = space.memory_space == "device"
host = yoke.select_space("serial") if on_gpu else space

# What does not depend on the space runs once.
once = pytest.mark.skipif(on_gpu, reason="the CPU's run has it")
gpu_only = pytest.mark.skipif(not on_gpu, reason="it needs a GPU or sim")
cuda_only = pytest.mark.skipif(space.kind != "cuda", reason="it needs a GPU")

reals = st.sampled_from([np.float32, np.float64])
seeds = st.integers(0, 2**32)


def there(array):
    """On a CPU the array itself, and else a copy on the space."""
    return yoke.to_space(space, array) if on_gpu else array


def here(array):
    return np.asarray(yoke.to_host(space, array))


def same_bits(found, expected):
    found, expected = here(found), np.asarray(expected)
    nans = np.isnan(expected)
    return (
        (found.dtype, found.shape) == (expected.dtype, expected.shape)
        and np.array_equal(np.isnan(found), nans)
        and found[~nans].tobytes() == expected[~nans].tobytes()
    )


def scattered(random, values):
    """The values on the space, as a view with any steps, reversals and order of the axes."""
    steps = random.choice([1, 1, 2, -1, -3], values.ndim)
    flipped = random.random() < 0.5
    shape = [abs(step) * extent for step, extent in zip(steps, values.shape, strict=True)]
    whole = there(np.zeros(shape[::-1] if flipped else shape, values.dtype))
    view = (whole.T if flipped else whole)[(*(slice(None, None, step) for step in steps), ...)]
    yoke.copy(space, values, view)
    return view


def poisson(side, dtype=np.float64):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return scipy.sparse.csr_array(scipy.sparse.kronsum(line, line), dtype=dtype)


def run_python(program, *arguments):
    """Its output. It must end well, and print no error."""
    command = [sys.executable, "-c", textwrap.dedent(program), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


class OnlyDLPack:
    """Another library's array, as far as yoke can tell."""

    def __init__(self, array):
        self.array = array
        self.streams = []

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **arguments):
        self.streams.append(arguments.get("stream"))
        return self.array.__dlpack__(**arguments)


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device", ctypes.c_int32 * 2),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


Deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class Legacy(ctypes.Structure):
    _fields_ = (("tensor", Tensor), ("context", ctypes.c_void_p), ("deleter", Deleter))


class Versioned(ctypes.Structure):
    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", Deleter),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))


class HandMade:
    """A vector of doubles, with whatever DLPack lets a producer say. It counts its deletions."""

    def __init__(self, values, length, *, version=None, flags=0, stride=None, **fields):
        self.values, self.deleted = values, 0
        self.shape = ctypes.c_int64(length)
        self.stride = None if stride is None else ctypes.pointer(ctypes.c_int64(stride))
        self.deleter = Deleter(self.count)
        tensor = Tensor(
            values.ctypes.data, (1, 0), 1, 2, 64, 1, ctypes.pointer(self.shape), self.stride
        )
        for name, value in fields.items():
            setattr(tensor, name, value)
        if version is None:
            self.managed, self.name = Legacy(tensor, None, self.deleter), b"dltensor"
        else:
            self.managed = Versioned((version, 0), None, self.deleter, flags, tensor)
            self.name = b"dltensor_versioned"

    def count(self, _):
        self.deleted += 1

    def __dlpack_device__(self):
        return tuple(self.managed.tensor.device)

    def __dlpack__(self, stream=None):
        return new_capsule(ctypes.addressof(self.managed), self.name, None)
