"""The published examples, each with the conventions that its source uses."""

from typing import Any

import msgspec

from ..paths import ASSETS
from .table import Table


class Example(msgspec.Struct, frozen=True):
    title: str
    table: Table
    settings: dict[str, Any]
    item_based: dict[str, Any] = {}  # where the source's item-based working differs


EXAMPLES = msgspec.json.decode((ASSETS / "examples.json").read_bytes(), type=dict[str, Example])
LECTURE = EXAMPLES["lecture"].table


def lecture_cell(page: str | None) -> tuple[int, int]:
    """The cell that the lecture predicts: Problem 3's on the item-based page, else Problem 1's."""
    return (0, 0) if page == "item-based" else (0, 2)
