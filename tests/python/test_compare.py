import numpy as np
import pytest
from support import once, space

import yoke


def test_compare_finds_and_shows_a_difference():
    kept = []

    def scaled(trial):
        y = trial.updated("<b>y</b>", np.ones(5))
        yoke.axpy(trial.space, 2, trial.input(np.arange(5.0)), y)
        if trial.space.kind != "serial":
            y[3] = 0
        yoke.fill(trial.space, 1, trial.output("ones", (2, 2), "int32"))
        trial.result("count", 3)
        kept.append((trial, y))

    scaled.__name__ = "<i>scaled"
    found = yoke.compare(scaled, backends=["serial", space.name], repeats=1)
    assert not found.same_bits
    assert [(one.backend, one.compared, one.differing) for one in found.reports] == [
        ("serial", 10, 0),
        (space.name, 10, 1),
    ]
    assert "<b>y</b>(3) is 0, not 7" in repr(found)
    page = found._repr_html_()
    assert f"1 of 10 differ on {space.name}" in page and "&lt;b&gt;y" in page
    assert "<b>" not in page and "<i>" not in page

    trial, y = kept[0]
    assert y[3].item() == 7
    with pytest.raises(yoke.Error, match="call is over"):
        trial.result("late", 1)


@once
def test_compare_has_operations_of_its_own():
    found = yoke.compare(repeats=1)
    assert found.same_bits and {one.function for one in found.reports} == {
        "axpy",
        "dot",
        "matmul",
        "exp",
    }
    assert found._repr_html_().count("<td>same</td>") == 4
    with pytest.raises(yoke.Error, match="nothing to compare"):
        yoke.compare(lambda trial: None)
