"""The scripts in `pages/`. A file's name gives its place, its menu, its title and its address."""

import ast
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..paths import SITE

FOLDER = SITE / "pages"
# By the first of a name's two digits. None is no menu at all, and a name without them is "More".
MORE = "More"
MENUS = {"0": "", "1": "Calculators", "2": "Practice", "3": "", "9": None}


class Page(NamedTuple):
    path: Path
    title: str
    address: str
    menu: str | None

    @property
    def summary(self) -> str:
        return _docstring(self.path)


def page_in(path: Path) -> Page:
    """`13_User-based.py` is "User-based", at /user-based, under Calculators."""
    numbered = re.fullmatch(r"(\d+)_(.+)", path.stem)
    number, name = numbered.groups() if numbered else ("", path.stem)
    address = "-".join(re.findall(r"[^\W_]+", name.lower())) or "page"
    menu = MENUS.get(number[0], MORE) if len(number) == 2 else MORE
    return Page(path, name.replace("_", " "), "" if path.stem == "01_Start" else address, menu)


def pages() -> dict[str, Page]:
    """By address. A script that is dropped in shows at once."""
    return _pages(FOLDER, frozenset(os.listdir(FOLDER)))


@lru_cache(maxsize=1)
def _pages(folder: Path, names: frozenset[str]) -> dict[str, Page]:
    found: dict[str, Page] = {}
    scripts = map(page_in, sorted(folder.glob("[!._]*.py")))
    for page in sorted(scripts, key=lambda page: page.menu == MORE):
        while page.address in found or page.address == "start":
            page = page._replace(address=f"{page.address}-2")
        found[page.address] = page
    return found


def course() -> dict[str, Page]:
    """The app's own pages, in the order in which they are best read."""
    return {
        address: page
        for address, page in pages().items()
        if page.menu != MORE and page.path.name < "3"
    }


@lru_cache  # every reply asks
def is_calculator(address: str) -> bool:
    return address in course() and course()[address].menu == "Calculators"


def page_after(address: str) -> Page | None:
    order = list(course())
    following = order[order.index(address) + 1 :] if address in order else []
    return pages()[following[0]] if following else None


@lru_cache
def _docstring(path: Path) -> str:
    return ast.get_docstring(ast.parse(path.read_bytes())) or ""
