"""yoke as a guest in a Python process."""

import pytest
from support import once, run_python


@once
def test_the_import_starts_nothing():
    program = """
        import os, sys, yoke
        threads, libraries = os.listdir("/proc/self/task"), open("/proc/self/maps").read()
        print(len(threads), "libcuda" in libraries, "numpy" in sys.modules)
    """
    assert run_python(program) == "1 False False"


def test_python_may_end_with_work_queued_and_a_thread_in_a_call():
    program = """
        import threading, yoke
        space = yoke.select_space()
        x = yoke.Array(space, 1000)
        class Foreign:
            __dlpack__, __dlpack_device__ = x.__dlpack__, x.__dlpack_device__
        started = threading.Event()
        def work(queue):
            y = yoke.Array(queue, 10)
            while True:
                yoke.sum(queue, y)
                started.set()
        threading.Thread(target=work, args=[yoke.select_space("cpu:1")], daemon=True).start()
        started.wait()
        yoke.scale(space, 2, Foreign())
    """
    assert run_python(program) == ""


@once
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method, tmp_path):
    (tmp_path / "worker.py").write_text(
        "import yoke\n"
        "def total(space, x): return yoke.sum(space, x), yoke.to_host(space, x[:2])\n"
        "def fail(space): yoke.sum(space, [1])\n"
    )
    program = """
        import multiprocessing, sys, warnings, yoke
        warnings.simplefilter("ignore", DeprecationWarning)  # Python's own, of fork beside threads.
        sys.path.insert(0, sys.argv[2])
        import worker
        space = yoke.select_space("cpu:3")
        x = yoke.Array(space, 2_000_000)
        yoke.fill_normal(space, 1, x)
        expected = yoke.sum(space, x)
        with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
            for total, start in pool.starmap(worker.total, [(space, x)] * 2):
                print(total == expected, start[1].item() == x[1].item(), end=" ")
            try:
                pool.apply(worker.fail, [space])
            except yoke.WrongType:
                print("refused")
    """
    assert run_python(program, method, str(tmp_path)) == "True True True True refused"


@once
@pytest.mark.parametrize("order", ["yoke, {}", "{}, yoke"])
@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_another_librarys_threads_and_blas(library, order):
    pytest.importorskip(library)
    program = f"""
        import {order.format(library)}
        space = yoke.select_space("cpu:3")
        a, c = {library}.ones((500, 500)), {library}.zeros((500, 500))
        for _ in range(3):
            yoke.matmul(space, a, a @ a, c)
        print(float(c.min()), yoke.maximum(space, c))
    """
    assert run_python(program) == "250000.0 250000.0"
