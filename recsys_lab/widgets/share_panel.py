"""The link to this screen, its QR code, and the working for slides and spreadsheets."""

from urllib.parse import urljoin

from recsys_core.steps import as_latex

from .. import exports
from ..markup import Content, Html, tag
from ..network import join_address, qr_code
from ..view import View
from . import controls
from .layout import fold, note, small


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
    # Matrices set aside are not on screen, so they are not for sharing.
    address = urljoin(base, view.link(view.page, kept=(), shown=view.lesson.shown))
    r, steps = view.ratings, list(view.steps)
    small_data = view.editable
    text = [
        tag("p", "This link brings back exactly this screen, with your edits. Nothing is stored."),
        view.lesson.data == "upload"
        and note(
            "Your upload is too large for a link. The link has your settings but not your data: "
            "send the file with it.",
            style="warn",
        ),
        _copyable("share-link", "link", address, 2),
        not join_address()
        and small("To let other devices open it, start with recsys-lab --classroom."),
        bool(steps)
        and fold(
            "The working as LaTeX, for slides",
            _copyable("share-latex", "LaTeX", as_latex(steps), 8),
        ),
        controls.row(
            controls.download(
                view,
                "Download the ratings (CSV)",
                "ratings.csv",
                lambda: view.worked_out(r, exports.ratings_csv, keep=1, light=small_data),
            ),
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
