"""Krylov solvers, whose iterations and bits are the same on every backend."""

from yoke._core import BlockJacobi, Chebyshev, Jacobi, Preconditioner, Report, bicgstab, cg, gmres

__all__ = [
    "BlockJacobi",
    "Chebyshev",
    "Jacobi",
    "Preconditioner",
    "Report",
    "bicgstab",
    "cg",
    "gmres",
]
