"""The one data chooser: an example, MovieLens, a pasted table or a file."""

from recsys_core import RefusalError
from recsys_core.working.numbers import digits_of, shown

from ..actions.data_choice import scaled
from ..engine.view import View
from ..files import MOST_BYTES, Reading, understand
from ..files.layout import Choices
from ..movielens import CREDIT
from ..state import work
from ..state.examples import EXAMPLES
from . import controls
from .layout import note, progress_bar, small
from .markup import Content, Html, tag
from .matrix import Roles, read_only
from .share_panel import panel

_QUICK_TO_READ = 30_000  # bytes of plain text


def data_panel(view: View) -> Html:
    visitor, settings = view.visitor, view.settings
    choices = {name: example.title for name, example in EXAMPLES.items()}
    choices["movielens"] = "MovieLens: 100,004 real ratings"
    if visitor.upload is not None:
        choices["upload"] = visitor.upload_name
    current = settings.source.example if view.editable else settings.source.data
    ready = (
        controls.button(text, "use_data", name, pressed=name == current)
        for name, text in choices.items()
    )

    kept = (
        controls.button(tag("bdi", piece.title), "restore", piece.key)
        for piece in work.pieces(visitor.storage, "table")[:3]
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
            tag("div.stack", tag("h3", "Ready to use"), kept, ready, small(CREDIT)),
            tag("div.stack", tag("h3", "Paste a table"), paste_box),
            tag(
                "div.stack",
                tag("h3", "Upload a file"),
                file_box("ratings", "Ratings: CSV, TSV, dat, xlsx or zip"),
                file_box("titles", "Titles, such as movies.csv (optional)"),
                small(
                    "Up to 2 million ratings and 64 MB. Only you see it, and it goes when you "
                    "leave."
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
        r = scaled(reading.ratings, draft)
    except RefusalError as error:
        outcome = [note(f"{error} Your current data is unchanged.", style="warn")]
    else:
        counts = f"{r.summary}, on a scale from {shown(r.scale[0])} to {shown(r.scale[1])}."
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
