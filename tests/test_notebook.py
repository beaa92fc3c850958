"""The notebook lab runs as it is handed out, and its checks pass only once it is solved."""

import json
import re
from pathlib import Path

import pytest

CELLS = json.loads((Path(__file__).parents[1] / "docs" / "lab.ipynb").read_text("utf-8"))["cells"]


def run(solved):
    text = "".join(line for cell in CELLS for line in cell["source"])
    solutions, names = iter(re.findall(r"```python\n(.*?)```", text, re.S)), {}
    for cell in CELLS:
        if cell["cell_type"] == "code":
            replaced = solved and "exercise" in cell["metadata"].get("tags", ())
            exec(next(solutions) if replaced else "".join(cell["source"]), names)
    return names


def test_as_handed_out_no_check_passes(capsys):
    run(solved=False)
    said = capsys.readouterr().out.splitlines()
    assert [line.split(":")[0] for line in said] == ["To do"] * 2 + ["Not yet"] * 2 + ["To do"] * 2


def test_the_solutions_pass_and_the_story_holds(capsys):
    names = run(solved=True)
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == ["Right"] * 6
    # Bo, Cy and Di differ from Ana by 1, 8/3 and 1 on average, and gave Up 5, 1 and 4.
    assert names["guess"].value == pytest.approx((5 / 2 + 3 / 11 + 4 / 2) / (1 + 3 / 11))
    cosine = names["similarity"](names["club"], "Ana", "Cy").value
    assert cosine == pytest.approx(0.72, abs=0.005)
    plain, own, best = (report.rmse for report in names["reports"].values())
    assert plain > own > best
