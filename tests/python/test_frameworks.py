"""The arrays of PyTorch, CuPy and JAX. Each test is skipped where its library is not installed."""

import extension
import numpy as np
import pytest
from support import cuda_only, here, poisson, space

import yoke

pytestmark = pytest.mark.skipif(space.kind == "sim", reason="no other library reaches sim's memory")
on_cuda = space.kind == "cuda"
SLOW = 20_000_000  # Rounds that take a GPU a tenth of a second.


def torch_on_space():
    torch = pytest.importorskip("torch")
    if on_cuda and not torch.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return torch, "cuda" if on_cuda else "cpu"


def test_pytorch():
    torch, device = torch_on_space()
    x = torch.arange(12.0, device=device).reshape(3, 4)
    y = torch.ones(4, 6, device=device)
    yoke.axpy(space, torch.tensor(2.0, device=device), x.T, y[:, ::2])
    assert torch.equal(y[:, ::2], 2 * x.T + 1) and y[:, 1::2].sum() == 12

    halves = yoke.to_space(space, x.bfloat16())
    shared = torch.from_dlpack(halves.T)
    shared[0, 0] = 5
    assert shared.dtype == torch.bfloat16 and shared.sum() == 71 and halves[0, 0].item() == 5
    with pytest.raises(yoke.BadArray, match="x is broadcast"):
        yoke.scale(space, 2, x[:1].expand(3, 4))
    with pytest.raises(yoke.BadArray, match=r"x cannot be borrowed.*detach"):
        yoke.scale(space, 2, x.requires_grad_())


def test_jax():
    jax = pytest.importorskip("jax")
    device = jax.devices("gpu" if on_cuda else "cpu")[0]
    x = jax.device_put(np.arange(6, dtype="f4"), device)
    assert yoke.sum(space, x) == 15
    assert yoke.to_host(space, x.astype("bfloat16"))[5].item() == 5
    assert jax.numpy.from_dlpack(yoke.to_space(space, x)).sum() == 15
    for output in (x, x.astype("bfloat16")):
        with pytest.raises(yoke.BadArray, match="x is read-only"):
            yoke.fill(space, 2, output)


@cuda_only
def test_cupy():
    cupy = pytest.importorskip("cupy")
    sparse = pytest.importorskip("cupyx.scipy.sparse")
    b, x = cupy.ones(50)[::-2], cupy.zeros(25)
    a = sparse.csr_matrix(poisson(5))
    assert yoke.solvers.cg(space, a, b, x, tolerance=1e-12).converged
    assert cupy.allclose(a @ x, b)


@cuda_only
@pytest.mark.parametrize("stream", ["null", "ptds", "own"])
def test_cupys_streams_wait_for_yoke(stream):
    cupy = pytest.importorskip("cupy")
    ours, theirs = yoke.Array(space, 32), cupy.zeros(32)
    with getattr(cupy.cuda.Stream, stream, None) or cupy.cuda.Stream(non_blocking=True):
        extension.slow_sevens(space, ours, SLOW)
        assert cupy.from_dlpack(ours).sum() == 7 * 32
        extension.slow_sevens(space, theirs, SLOW)
        assert theirs.sum() == 7 * 32


@cuda_only
@pytest.mark.parametrize("stream", [None, 1, "own"])
def test_an_export_orders_the_consumers_stream(stream):
    torch, _ = torch_on_space()
    consumer = torch.cuda.Stream() if stream == "own" else torch.cuda.default_stream()
    x = yoke.Array(space, 32)
    extension.slow_sevens(space, x, SLOW)
    capsule = x.__dlpack__(stream=consumer.cuda_stream if stream == "own" else stream)
    with torch.cuda.stream(consumer):
        assert torch.from_dlpack(capsule).sum() == 7 * 32


@cuda_only
@pytest.mark.parametrize("own_stream", [False, True])
def test_an_import_orders_both_streams(own_stream):
    torch, _ = torch_on_space()
    with torch.cuda.stream(torch.cuda.Stream() if own_stream else None):
        x = torch.zeros(32, dtype=torch.float64, device="cuda")
        torch.cuda._sleep(10 * SLOW)
        x += 3
        assert here(x).sum() == 3 * 32
        extension.slow_sevens(space, x, SLOW)
        assert x.sum() == 7 * 32
