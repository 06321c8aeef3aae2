"""Where another library queues its next work, which DLPack does not tell."""

import sys
from typing import Any

LEGACY_DEFAULT_STREAM = 1


def current_stream(array: Any) -> int:
    """The handle of the stream that must wait for yoke's use of an array on a GPU."""
    if (torch := sys.modules.get("torch")) and isinstance(array, torch.Tensor):
        return int(torch.cuda.current_stream(array.device).cuda_stream) or LEGACY_DEFAULT_STREAM
    if (cupy := sys.modules.get("cupy")) and isinstance(array, cupy.ndarray):
        return int(cupy.cuda.get_current_stream(array.device.id).ptr) or LEGACY_DEFAULT_STREAM
    return LEGACY_DEFAULT_STREAM
