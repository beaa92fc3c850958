"""Every formula on one sheet, with what its symbols mean."""

import re
import tomllib
from functools import cache

from recsys_core.practice.formula_sheet import Entry, formula_sheet

from ..paths import ASSETS
from .layout import card
from .markup import Html, tag
from .mathml import formula

SYMBOLS = tomllib.loads((ASSETS / "symbols.toml").read_text(encoding="utf-8"))
# The longest symbol wins, and other commands are stepped over, so that \frac holds no f.
_KNOWN = "|".join(map(re.escape, sorted(SYMBOLS, key=len, reverse=True)))
_SYMBOL = re.compile(_KNOWN + r"|\\(?:mathrm|text){[^}]+}|\\[a-zA-Z]+")


@cache
def sheet_card() -> Html:
    def entry(one: Entry) -> Html:
        formulas = (tag("div", formula(step.formula)) for step in one.steps)
        return tag("div.entry", tag("b", one.title), formulas)

    sheet = formula_sheet().items()
    parts = ([tag("h3", part), _legend(entries), map(entry, entries)] for part, entries in sheet)
    printing = tag("button.screen-only", "Print the sheet", type="button", data_print=True)
    top = tag("div.row.spread", tag("h2", "The formula sheet"), printing)
    return card(None, top, tag("div.sheet", parts))


def _legend(entries: list[Entry]) -> Html:
    """What each symbol in these formulas means."""
    used = _SYMBOL.findall(" ".join(step.formula for entry in entries for step in entry.steps))
    meanings = (tag("span", formula(s), f" {text}") for s, text in SYMBOLS.items() if s in used)
    return tag("p.small.entry.symbols", meanings)
