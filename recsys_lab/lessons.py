"""Each lesson's prose, new words and presets, from `assets/lessons/<address>.toml`."""

import tomllib
from functools import cache
from typing import Any

from .paths import ASSETS
from .state.examples import EXAMPLES
from .state.settings import SELECTIONS, defaults

Changes = dict[str, Any]


@cache
def text_of(lesson: str) -> dict[str, Any]:
    file = ASSETS / "lessons" / f"{lesson}.toml"
    return tomllib.loads(file.read_text("utf-8")) if file.exists() else {}


@cache
def presets_of(lesson: str) -> dict[str, Changes]:
    """A preset is some settings. It may start `from` an example, and `reset` other settings."""
    text, presets = text_of(lesson), {}
    for title, preset in text.get("presets", {}).items():
        own = {"reset": text.get("reset", ()), **preset}
        if table := own.get("table"):  # TOML has no way to say "nothing"
            rows = [[None if cell == "?" else cell for cell in row] for row in table["rows"]]
            own["table"] = table | {"rows": rows}
        start = example_changes(own.pop("from")) if "from" in own else {}
        presets[title] = start | defaults(*own.pop("reset")) | own
    return presets


def example_changes(name: str, page: str = "") -> Changes:
    example = EXAMPLES[name]
    return (
        defaults("rules", *SELECTIONS, "between", "use_lists", "use_neighbours")
        | {"data": "table", "example": name, "table": example.table}
        | example.settings
        | {"pair_measure": example.settings.get("measure", "cosine")}
        | (example.item_based if page == "item-based" else {})
    )
