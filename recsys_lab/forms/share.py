"""The link to this screen, its QR code, and the working for slides and spreadsheets."""

from urllib.parse import urljoin

from recsys_core import Ratings
from recsys_core.working.steps import as_latex

from ..engine.view import View
from ..files import exports
from ..hosting.network import join_address, qr_code
from ..state import links
from . import controls
from .layout import fold, note, small
from .markup import Content, Html, tag


def panel(name: str, title: str, *content: Content) -> Html:
    close = controls.button("Close", "show_panel", name, data_escape=True)
    top = tag("div.row.spread", tag("h2", title), close)
    return tag(
        "section.card.panel",
        top,
        content,
        aria_label=title,
        data_key=name,
        data_arrive=True,
        tabindex=-1,
    )


def _copyable(name: str, label: str, text: str, rows: int) -> Html:
    box = tag("textarea", text, readonly=True, rows=rows, id=name, aria_label=label)
    return tag(
        "div.copyable", box, tag("button.primary", f"Copy {label}", type="button", data_copy=name)
    )


def share_panel(view: View) -> Html:
    join = join_address(view.visitor.join, view.origin)
    base = f"{join.rstrip('/')}/" if join else view.origin
    state, data, steps = view.settings, view.on_screen, list(view.steps)
    for_students = view.link(view.page, projector=False, own_answer=state.prediction.own_answer)
    address = urljoin(base, for_students)
    for_slides = urljoin(base, links.address(view.page, view.visitor.token))

    def data_file() -> str | None:
        if isinstance(data, Ratings):
            return view.worked_out(data, exports.ratings_csv, keep=1, light=len(data) < 5_000)
        return exports.csv_text(data or ())

    text = [
        tag("p", "This link brings back this screen, with your edits."),
        view.settings.source.data == "upload"
        and note(
            "Your upload is too large for a link. The link has your settings but not your data: "
            "send the file with it.",
            style="warn",
        ),
        _copyable("share-link", "link", address, 2),
        state.display.projector and _copyable("slide-link", "projector link", for_slides, 2),
        not join_address()
        and small("To let other devices open it, start with recsys-lab --classroom."),
        bool(steps)
        and fold(
            "The working as LaTeX, for slides",
            _copyable("share-latex", "LaTeX", as_latex(steps), 8),
        ),
        controls.row(
            data is not None
            and controls.download(view, "Download the data (CSV)", "data.csv", data_file),
            bool(steps)
            and controls.download(
                view, "Download the working (CSV)", "working.csv", lambda: exports.steps_csv(steps)
            ),
        ),
    ]
    code = qr_code(address) or small("This link is too long for a QR code. Copy it instead.")
    return panel(
        "share", "Share this screen", tag("div.share", tag("div.stack", text), tag("div", code))
    )
