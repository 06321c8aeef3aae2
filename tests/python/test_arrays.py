"""yoke.Array, DLPack in both directions, and how long memory lives."""

import gc
import hashlib
import pickle
import weakref

import extension
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices
from support import HandMade, OnlyDLPack, gpu_only, here, host, once, same_bits, space, there

import yoke

TYPES = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "c8", "c16"]


@pytest.mark.parametrize("dtype", TYPES)
def test_each_type_travels_by_buffer_by_dlpack_and_by_pickle(dtype):
    values = np.arange(6).reshape(2, 3).astype(dtype)
    assert same_bits(yoke.Array(space, (2, 3), values.dtype), np.zeros_like(values))
    for source in (values, OnlyDLPack(values)):
        array = yoke.to_space(space, source)
        assert (array.dtype, array.shape, array.size, len(array)) == (values.dtype, (2, 3), 6, 2)
        assert same_bits(array, values)
        assert same_bits(np.from_dlpack(array.T, device="cpu"), values.T)
        assert same_bits(pickle.loads(pickle.dumps(array[:, ::-1])), values[:, ::-1])


@given(basic_indices((3, 4, 5), allow_newaxis=False), st.sampled_from("CF"))
def test_subscripts_select_what_numpys_do(key, order):
    values = np.arange(60.0).reshape(3, 4, 5)
    array = yoke.Array(space, values.shape, order=order)
    array[...] = values
    assert same_bits(array[key], values[key])
    array[key] = values[key] = -1
    assert same_bits(array, values)


def test_bad_subscripts():
    array = yoke.Array(space, (2, 3))
    for key in (2, -3, (0, 0, 0), (..., 3)):
        with pytest.raises(IndexError):
            array[key]
    for key in ([0], True, 1.0):
        with pytest.raises(yoke.WrongType, match="a subscript is of type"):
            array[key]


def test_fill_keeps_every_bit_of_an_integer():
    x = yoke.Array(space, 2, "uint64")
    for value in (2**64 - 1, np.int64(2**62 + 1), 3.0):
        yoke.fill(space, value, x)
        assert x[1].item() == value


def test_things_describe_themselves():
    array = yoke.Array(space, (2, 3), np.float32, label="field")
    assert repr(space) == f"<yoke.ExecutionSpace {space.name}>"
    assert (
        repr(array)
        == f"<yoke.Array 'field' float32 (2, 3) in {space.memory_space} memory of {space.name}>"
    )
    assert array.space == space != space.new_queue()
    assert pickle.loads(pickle.dumps(space)).name == space.name
    for module in (yoke, yoke.math, yoke.solvers):
        for name in set(module.__all__) - {"__version__"}:
            lines = getattr(module, name).__doc__.splitlines()
            assert any(line.strip() and not line.startswith(f"{name}(space") for line in lines), (
                name
            )


@once
def test_an_export_shares_its_memory_and_keeps_it_alive():
    array = yoke.Array(host, (4, 3))
    views = [np.from_dlpack(array[::-2]), np.asarray(array[::-2])]
    separate = np.from_dlpack(array, copy=True)
    yoke.fill(host, 7, array)
    del array
    gc.collect()
    yoke.Array(host, (4, 3))  # It would reuse and zero freed memory.
    views[0][0, 0] = 1
    assert views[1].tolist() == [[1, 7, 7], [7, 7, 7]]
    assert not separate.any()


@once
def test_a_consumer_of_plain_bytes_gets_only_dense_ones():
    array = yoke.to_space(host, np.arange(6.0))
    assert hashlib.sha1(array).digest() == hashlib.sha1(np.arange(6.0)).digest()
    with pytest.raises(BufferError, match="not contiguous"):
        hashlib.sha1(array[::2])


def test_an_export_refuses_what_it_cannot_do():
    array = yoke.Array(space, 3)
    for arguments in ({"stream": 0}, {"stream": -2}, {"dl_device": (2, 9)}):
        with pytest.raises(BufferError):
            array.__dlpack__(**arguments)
    assert "dltensor_versioned" in repr(array.__dlpack__(max_version=(1, 3), stream=-1))
    assert '"dltensor"' in repr(array.__dlpack__(max_version=(0, 8)))


@pytest.mark.parametrize("version", [None, 1])
def test_an_import_follows_offsets_and_strides_and_deletes_once(version):
    offset = HandMade(np.arange(6.0), 3, byte_offset=16, version=version)
    backwards = HandMade(np.arange(6.0), 6, byte_offset=40, stride=-1, version=version)
    assert here(offset).tolist() == [2, 3, 4]
    assert here(backwards).tolist() == [5, 4, 3, 2, 1, 0]
    as_cupy = HandMade(np.arange(6.0), 3, byte_offset=40, stride=(2**64 - 16) // 8, version=version)
    assert here(as_cupy).tolist() == [5, 3, 1]
    with pytest.raises(yoke.WrongType):
        yoke.copy(space, offset, np.zeros(3, "f4"))
    assert (offset.deleted, backwards.deleted) == (2, 1)


@gpu_only
def test_an_array_lives_until_its_queued_work_is_done():
    other = space.new_queue()
    x = OnlyDLPack(yoke.to_space(other, np.arange(1000.0)))
    total = yoke.Array(space, ())
    yoke.sum(space, x, total)
    assert x.streams == [yoke.cuda_stream(space) if space.kind == "cuda" else None]
    del x
    yoke.fill(other, -1, yoke.Array(other, 1000))  # It would reuse freed memory.
    other.fence()
    assert float(total) == 499_500


@once
def test_a_call_keeps_no_array_of_the_host():
    x = np.ones(4)
    alive = weakref.ref(x)
    yoke.dot(host, x, OnlyDLPack(x))
    del x
    assert alive() is None


def test_queues_wait_for_each_other_where_they_share_an_array():
    other = space.new_queue()
    x = yoke.Array(space, 1000)
    extension.slow_sevens(space, x, 20_000 if space.kind == "cuda" else 100)
    assert yoke.sum(other, x) == 7000
    yoke.scale(other, 2, x)
    assert yoke.sum(space, x) == 14_000


@pytest.mark.parametrize("read", [np.asarray, np.from_dlpack])
def test_the_host_waits_before_it_sees_pinned_memory(read):
    x = yoke.Array(space, 1000, memory_space="pinned")
    yoke.copy(space, there(np.full(1000, 7.0)), x)
    assert read(x).sum() == 7000


def test_events_time_a_queue():
    start = space.mark()
    yoke.fill_normal(space, 1, yoke.Array(space, 10_000))
    end = space.mark()
    other = space.new_queue()
    other.wait_for(end)
    other.fence()
    assert end.done() and yoke.seconds_between(start, end) > 0
