"""One invented class survey, in the shapes in which people save such things."""

import csv
import zipfile
from io import BytesIO, StringIO

from openpyxl import Workbook

FILMS = ["Up", "Heat", "Alien", "Jaws"]
ROWS = {
    "Ana": [5, 3, None, 1],
    "Bo": [4, None, 5, 2],
    "Cy": [1, 1, 3, 5],
    "Di": [2, 3, 4, 5],
    "Ed": [None, 4, 2, 3],
}
CELLS = [(u, film, r) for u, row in ROWS.items() for film, r in zip(FILMS, row, strict=True)]
RATED = [cell for cell in CELLS if cell[2]]
WIDE = [["Name", *FILMS], *([name, *row] for name, row in ROWS.items())]
WORDS = {1: "Awful", 2: "Weak", 3: "Fair", 4: "Fine", 5: "Superb"}
QUESTION = "How much did you like each film? (1 to 5) [{}]"


def text(rows, mark=","):
    saved = StringIO()
    csv.writer(saved, delimiter=mark).writerows(rows)
    return saved.getvalue()


def wide(spell=lambda r: r, heading="{}", **extra):
    """Each extra column goes between the names and the films."""
    rows = [
        [name, *(column[n] for column in extra.values()), *map(spell, row)]
        for n, (name, row) in enumerate(ROWS.items())
    ]
    return text([["Name", *extra, *map(heading.format, FILMS)], *rows])


def workbook(hidden=(), **sheets):
    book, saved = Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def zipped(files):
    saved = BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def google_form(rows=ROWS, films=FILMS):
    header = [
        "Timestamp",
        "What is your name?",
        "Your age",
        *map(QUESTION.format, films),
        "Comments",
    ]
    answers = (
        ["1/29/2026 17:40:04", name, 18 + n % 5]
        + [f"{r} - {WORDS[r]}" if r else "Not seen" for r in row]
        + ["Fun,\nthanks" * (n == 1)]
        for n, (name, row) in enumerate(rows.items())
    )
    return text([header, *answers]).encode()


def microsoft_form(rows=ROWS, films=FILMS, anonymous=False):
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Last modified time", *films]
    times = ["1/29/26 17:40:00", "1/29/26 17:41:00"]
    answers = (
        [n, *times, "anonymous", None if anonymous else name, None, *(r and str(r) for r in row)]
        for n, (name, row) in enumerate(rows.items(), 1)
    )
    return workbook(Sheet1=[header, *answers])


def triples(r):
    rows = r.by_user
    cells = zip(rows.row_of, rows.column_of, rows.values, strict=True)
    return {(r.users[user], r.items[item], value) for user, item, value in cells}
