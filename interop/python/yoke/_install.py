"""The C++ install that the package holds."""

import os
import signal
import sys
from typing import NoReturn

PREFIX = os.path.dirname(os.path.abspath(__file__))


def cmake_dir() -> str:
    """The folder in which `find_package(yoke)` finds this yoke: pass it as `yoke_DIR`."""
    return os.path.join(PREFIX, "lib", "cmake", "yoke")


def run_program() -> NoReturn:
    """Becomes the `yoke` command."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and exec would keep that.
    os.execv(os.path.join(PREFIX, "bin", "yoke"), ["yoke", *sys.argv[1:]])
