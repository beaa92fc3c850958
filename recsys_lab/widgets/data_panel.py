"""The one data chooser: an example, MovieLens, a pasted table or a file."""

import json
from dataclasses import replace
from typing import Any

from recsys_core import Ratings
from recsys_core.numbers import digits_of, shown
from recsys_core.ratings import Scale
from recsys_core.typed import read_number

from ..actions import action, apply
from ..examples import EXAMPLES
from ..files import MOST_BYTES, Reading, check_size, understand
from ..files.layout import Choices
from ..lesson import CONVENTIONS, SELECTIONS, TRAINING, defaults
from ..markup import Content, Html, tag
from ..movielens import CREDIT
from ..table import table_of
from ..view import View
from ..visitor import Draft, Visitor
from . import controls
from .layout import note, progress_bar, small
from .matrix import Roles, read_only
from .share_panel import panel

LONGEST_PASTE = 1_000_000
_QUICK_TO_READ = 30_000  # bytes of plain text
_FRESH = defaults(*SELECTIONS, *TRAINING, "use_lists", "use_neighbours", "my_ratings", "suggestion")


def example_changes(name: str, page: str = "") -> dict[str, Any]:
    example = EXAMPLES[name]
    return (
        defaults(*CONVENTIONS, *SELECTIONS, "between", "use_lists", "use_neighbours")
        | {"data": "table", "example": name, "table": example.table}
        | example.settings
        | (example.item_based if page == "item-based" else {})
    )


MOVIELENS = _FRESH | {"data": "movielens", "demand": "movielens", "use_genres": True}


@action
def use_data(visitor: Visitor, name: str) -> None:
    chosen = {
        "movielens": MOVIELENS,
        "upload": _FRESH | {"data": "upload", "demand": "data"},
        "table": _FRESH | {"data": "table", "demand": "data"},
    }.get(name) or _FRESH | {"demand": "data"} | example_changes(name, visitor.page or "")
    apply(visitor, chosen)
    visitor.open(visitor.token)
    visitor.panel = ""


@action
def paste(visitor: Visitor, text: str) -> None:
    if len(text) > LONGEST_PASTE:
        raise ValueError("That is too much to paste. Save it as a file, and upload that.")
    visitor.draft = Draft(text.encode(errors="replace"), name="Pasted table", pasted=text)


@action
def uploaded(visitor: Visitor, outcome: dict[str, Any]) -> None:
    check_size(outcome["size"])
    visitor.notice = str(outcome["error"])[:200]


@action
def correct(visitor: Visitor, name: str, value: str | bool) -> None:
    draft = visitor.draft
    if name in ("low", "high"):
        setattr(draft, name, read_number(value).value if value else None)
    else:
        chosen: dict[str, Any] = {name: json.loads(value) if isinstance(value, str) else value}
        draft.choices, draft.readings = draft.choices._replace(**chosen), {}


@action
def use_draft(visitor: Visitor) -> None:
    draft = visitor.draft
    future = draft.readings[draft.choices]
    ratings = _scaled(future.result(0).ratings, draft)
    changes = _FRESH | {"demand": "data", "use_genres": bool(ratings.genres)}
    if table := table_of(ratings):
        apply(visitor, changes | {"data": "table", "example": "own", "table": table})
        visitor.pasted_table = table
    else:
        visitor.upload, visitor.upload_name = ratings, draft.name
        apply(visitor, changes | {"data": "upload"})
    visitor.draft, visitor.panel, visitor.job = Draft(), "", None


def _usual_scale(r: Ratings) -> Scale:
    """Ratings from 2 to 4 were most likely given out of 5."""
    low, high = r.scale
    if low < 0:
        return low, max(high, low + 1)
    top = next((top for top in (1, 5, 7, 10, 100) if high <= top), high)
    return min(low, 1 if top > 1 else 0), top


def _scaled(r: Ratings, draft: Draft) -> Ratings:
    usual = _usual_scale(r)
    low = usual[0] if draft.low is None else draft.low
    high = usual[1] if draft.high is None else draft.high
    if low > r.scale[0] or high < r.scale[1] or low >= high:
        raise ValueError(
            f"The ratings run from {shown(r.scale[0])} to {shown(r.scale[1])}, so the scale must "
            "cover that."
        )
    return replace(r, stated_scale=(low, high))


def data_panel(view: View) -> Html:
    visitor, lesson = view.visitor, view.lesson
    choices = {name: example.title for name, example in EXAMPLES.items()}
    choices["movielens"] = "MovieLens: 100,004 real ratings"
    if not view.editable:
        choices["table"] = "Back to your small matrix"
    if visitor.upload is not None:
        choices["upload"] = visitor.upload_name
    current = lesson.example if view.editable else lesson.data
    ready = (
        controls.button(text, "use_data", name, pressed=name == current)
        for name, text in choices.items()
    )

    def file_box(slot: str, label: str) -> Html:
        box = tag("input", type="file", data_upload=slot, data_limit=MOST_BYTES)
        return controls.labelled(label, box, "full")

    paste_box = controls.field(
        view,
        "Copy cells from a spreadsheet and paste them here",
        visitor.draft.pasted,
        "paste",
        style="full",
        element="textarea",
        rows=5,
        placeholder="\tUp\tHeat\nAna\t5\t3\nBo\t4\t",
    )
    return panel(
        "data",
        "Choose the data",
        tag(
            "div.thirds",
            tag("div.stack", tag("h3", "Ready to use"), ready, small(CREDIT)),
            tag("div.stack", tag("h3", "Paste a table"), paste_box),
            tag(
                "div.stack",
                tag("h3", "Upload a file"),
                file_box("ratings", "Ratings: CSV, TSV, dat, xlsx or zip"),
                file_box("titles", "Titles, such as movies.csv (optional)"),
                small(
                    "Up to 2 million ratings and 64 MB. Only you see it, and it goes when you leave."
                ),
            ),
        ),
        tag("div", visitor.draft.ratings.strip() != b"" and _preview(view), aria_live="polite"),
    )


def _preview(view: View) -> Content:
    draft = view.visitor.draft
    packed = draft.ratings.startswith((b"PK", b"\x1f")) or draft.titles is not None
    reading: Reading | None = None
    try:
        reading = view.job(
            draft.readings,
            draft.choices,
            understand,
            draft.ratings,
            draft.titles,
            draft.choices,
            light=len(draft.ratings) < _QUICK_TO_READ and not packed,
        )
        if reading is None:
            return progress_bar("Reading the file…")
        r = _scaled(reading.ratings, draft)
    except ValueError as error:
        outcome = [note(f"{error} Your current data is unchanged.", style="warn")]
    else:
        counts = (
            f"{len(r):,} ratings by {len(r.users):,} users of {len(r.items):,} items, on a scale "
            f"from {shown(r.scale[0])} to {shown(r.scale[1])}."
        )
        users = list(range(min(len(r.users), 6)))
        items = list(dict.fromkeys(r.by_user.column_of[:200].tolist()))[:5]
        outcome = [
            tag("ul", tag("li", tag("b", counts)), (tag("li", text) for text in reading.notes)),
            read_only(r, users, sorted(items), Roles()),
            small("A corner of it, with users along the top and items down the side."),
            controls.row(controls.button("Use these ratings", "use_draft", style="primary")),
        ]
    return tag(
        "div.preview",
        tag("div.stack", tag("h3", "What was understood from ", tag("bdi", draft.name)), outcome),
        tag("div.stack", tag("h3", "Not right? Correct it"), _corrections(view, draft.choices)),
    )


def _corrections(view: View, choices: Choices) -> Content:
    layouts = {None: "Work it out", "wide": "Wide: a matrix", "long": "Long: user, item, rating"}
    headers = {None: "Work it out", True: "Names the columns", False: "Is already ratings"}
    draft = view.visitor.draft
    return [
        controls.row(
            controls.labelled(
                "Layout", controls.menu(layouts.items(), choices.layout, "correct", "layout")
            ),
            controls.labelled(
                "First row", controls.menu(headers.items(), choices.header, "correct", "header")
            ),
        ),
        controls.check(
            "Swap users and items (items are in the rows)", choices.swap, "correct", "swap"
        ),
        controls.check("0 means not rated", choices.zero_is_unrated, "correct", "zero_is_unrated"),
        controls.row(
            controls.field(
                view,
                label,
                "" if end is None else digits_of(end),
                "correct",
                name,
                style="short",
                placeholder="auto",
            )
            for name, label, end in (
                ("low", "Lowest rating", draft.low),
                ("high", "Highest rating", draft.high),
            )
        ),
    ]
