from yoke import ExecutionSpace
from yoke.protocols import ArrayLike

def advance(space: ExecutionSpace, field: ArrayLike, ratio: float, steps: int) -> None: ...
