"""Runs functions on several backends, and shows their times and whether their bits agree."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from yoke import _core
from yoke._core import Array, Trial


class BackendReport(NamedTuple):
    """How one backend did on one function."""

    function: str
    backend: str
    seconds: float  #: The median time, less the calls to the Trial.
    transfer_seconds: float  #: To send the inputs and fetch the outputs. 0 on the CPU.
    compared: int  #: The elements of all outputs.
    differing: int  #: Those that are not the first backend's.


class Comparison:
    """What `compare` found. It prints as text, and a notebook shows it as a table."""

    def __init__(self, parts: Sequence[tuple[Sequence[BackendReport], str]], note: str) -> None:
        self._parts = parts
        self.note = note  #: Why there is no GPU among the default backends.

    @property
    def reports(self) -> list[BackendReport]:
        """One for each function and backend."""
        return [report for reports, _ in self._parts for report in reports]

    @property
    def same_bits(self) -> bool:
        """Whether every output is the same on every backend."""
        return not any(report.differing for report in self.reports)

    def __repr__(self) -> str:
        texts = [f"{reports[0].function}\n{text}" for reports, text in self._parts]
        return "\n".join([*texts, f"Left out: {self.note}"] if self.note else texts).rstrip()

    def _repr_html_(self) -> str:
        from html import escape  # Here, to keep `import yoke` quick.

        def row(tag: str, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

        backends = [report.backend for report in self._parts[0][0]]
        rows = [row("th", ["", *backends, "bits"])]
        details = []
        for reports, text in self._parts:
            differing = [
                f"{one.differing} of {one.compared} differ on {one.backend}"
                for one in reports
                if one.differing
            ]
            cells = [reports[0].function, *map(_time_text, reports), "; ".join(differing) or "same"]
            rows.append(row("td", cells))
            if differing:
                details.append(f"<pre>{escape(reports[0].function)}\n{escape(text)}</pre>")
        if self.note:
            details.append(f"<p>Left out: {escape(self.note)}</p>")
        return f"<table>{''.join(rows)}</table>{''.join(details)}"


def _time_text(report: BackendReport) -> str:
    transfers = report.transfer_seconds * 1e3
    return f"{report.seconds * 1e3:.3f} ms" + (
        f" + {transfers:.3f} ms of transfers" * (transfers > 0)
    )


def _built_in_functions() -> list[Callable[[Trial], object]]:
    host = _core.select_space("cpu")

    def random(seed: int, *shape: int) -> Array:
        values = Array(host, shape)
        _core.fill_normal(host, seed, values)
        return values

    x, y, a = random(1, 1 << 20), random(2, 1 << 20), random(3, 256, 256)

    def axpy(trial: Trial) -> None:
        _core.axpy(trial.space, 0.7, trial.input(x), trial.updated("y", y))

    def dot(trial: Trial) -> None:
        trial.result("dot", _core.dot(trial.space, trial.input(x), trial.input(y)))

    def matmul(trial: Trial) -> None:
        _core.matmul(trial.space, trial.input(a), trial.input(a), trial.output("c", a.shape))

    def exp(trial: Trial) -> None:
        _core.exp(trial.space, trial.input(x), trial.output("exp", x.shape))

    return [axpy, dot, matmul, exp]


def compare(
    *functions: Callable[[Trial], object], backends: Sequence[str] = (), repeats: int = 3
) -> Comparison:
    """Times each `function(trial)` on each backend, and compares its outputs with the first's.

    With no function it runs a few built-in operations. The backends are names for `select_space`:
    by default serial, cpu and a GPU if there is one. One call warms up before `repeats` are timed.
    """
    if isinstance(backends, str):
        raise _core.WrongType(f"compare: backends is a string; pass a list, such as [{backends!r}]")
    parts, note = [], ""
    for function in functions or _built_in_functions():
        rows, text, note = _core.run_trials(function, backends, repeats)
        name = getattr(function, "__name__", type(function).__name__)
        parts.append(([BackendReport(name, *row) for row in rows], text))
    return Comparison(parts, note)
