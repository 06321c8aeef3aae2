"""What yoke's functions take, for type checkers."""

from collections.abc import Callable
from typing import Any, Protocol, SupportsFloat, TypeAlias

from yoke._core import Array, Preconditioner, SparseMatrix


class ArrayLike(Protocol):
    """An array that lends its memory through DLPack."""

    def __dlpack__(self, /, *args: Any, **kwargs: Any) -> Any: ...


class ForeignSparse(Protocol):
    """A matrix of scipy.sparse or cupyx.scipy.sparse."""

    def tocsr(self, /, *args: Any, **kwargs: Any) -> Any: ...


#: A number, or an array of rank 0.
Scalar: TypeAlias = SupportsFloat | ArrayLike

#: Sets its second argument to a linear function of its first.
LinearMap: TypeAlias = Callable[[Array, Array], object]

Operator: TypeAlias = SparseMatrix | ForeignSparse | LinearMap
Inverse: TypeAlias = Preconditioner | LinearMap
