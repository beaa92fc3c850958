"""The recipe in docs/architecture.md, followed on a copy of the core."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
VISIT = """
import json
from recsys_core import diagnose, predict_many, similarity
from tests.lab.browsing import Tab

tab = Tab("similarity", pair_measure="dice", missing="zero", between="users", pair=(0, 1)).reload()
r = tab.view.ratings
print(json.dumps({
    "page": tab.text("*"),
    "menu": [option.get_text() for option in tab.select("option")],
    "lines": [[cell.get_text() for cell in line.select("th, td")] for line in tab.select("tr")],
    "prediction": Tab("user-based", measure="dice").text("*"),
    "sheet": Tab("recap").text(".entry b"),
    "many": predict_many(r, ["U1"], ["M3"], measure="dice").tolist(),
    "slips": [one.text for one in diagnose(similarity(r, "U1", "U2", measure="jaccard"), "0.667")],
    "own slips": [one.kind for one in diagnose(similarity(r, "U1", "U2", measure="dice"), "0.500")],
}))
"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    blocks = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").split("```")
    (dice,) = (block.removeprefix("python") for block in blocks if "def dice" in block)
    copy = tmp_path_factory.mktemp("dice")
    source = shutil.copytree(ROOT / "recsys_core", copy / "recsys_core") / "similarities.py"
    before, mark, after = source.read_text(encoding="utf-8").partition("\ndistance = ")
    source.write_text(before + dice + mark + after, encoding="utf-8")
    code = f"import sys; sys.path.insert(0, {str(copy)!r})" + VISIT
    return json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT))


def test_its_page_is_about_dice(seen):
    assert "Dice" in seen["menu"]
    assert ["Dice", "0.6667", "1"] in seen["lines"]  # U1 and U2 rate 3 each, and share 2
    assert "In force: Dice, on who rated what." in seen["page"]
    assert "Each circle holds the items with a rating. Twice the overlap" in seen["page"]
    for other in ("tastes", "weak link", "in either", "Jaccard is", "distance,", "Blanks", "Power"):
        assert other not in seen["page"]


def test_everything_else_knows_it(seen):
    expected = (2 / 3 * 5 + 6 / 7 * 3 + 6 / 7 * 4) / (2 / 3 + 6 / 7 + 6 / 7)
    assert seen["many"] == pytest.approx([expected])
    assert f"{expected:.2f}" in seen["prediction"]
    assert "Dice" in seen["sheet"]
    assert (seen["slips"], seen["own slips"]) == (["The measure was Dice."], ["jaccard"])
