"""From bytes to a grid of text cells. pandas parses text, and calamine workbooks."""

import csv
import gzip
import re
import zlib
from collections import Counter
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from recsys_core import RefusalError
from recsys_core.sparse.arrays import Ints
from recsys_core.sparse.inputs import as_label

from .choices import Choices, UnsettledError

MOST_BYTES = MOST_CELLS = 64 * 1024 * 1024
MOST_COLUMNS = 100_000
SEPARATORS = {"\t": "Tab", "::": "::", ";": ";", ",": ",", "|": "|", " ": "Spaces"}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Grid(NamedTuple):
    """Millions of cells have few spellings, so each cell is a number, and 0 is the empty one."""

    codes: Ints
    spellings: Any
    lines: Ints  # where each row starts in the file
    widths: Ints  # how many cells each row was saved with, at most
    remark: str = ""

    def rows(self, which: Any) -> "Grid":
        return self._replace(
            codes=self.codes[which], lines=self.lines[which], widths=self.widths[which]
        )

    def text(self, rows: int) -> list[list[str]]:
        return [[cell.strip() for cell in row] for row in self.spellings[self.codes[:rows]]]


def check_size(size: int, when: str = "") -> None:
    if size > MOST_BYTES:
        raise RefusalError(f"The file is larger than the limit of 64 MB{when}.")


def is_packed(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL, b"\x1f\x8b"))


def unpacked(data: bytes) -> tuple[bytes, bytes | None]:
    """The ratings file, and the titles file if a zip holds one beside it."""
    check_size(len(data))
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MOST_BYTES + 1)
            check_size(len(data), " once unpacked")
        if not data.startswith(_ZIP):
            return data, None
        archive = ZipFile(BytesIO(data))
        check_size(sum(member.file_size for member in archive.infolist()), " once unpacked")
        files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if {"[Content_Types].xml", "content.xml"} & set(files):
            return data, None
        named = {key.lower(): str(p) for p in map(PurePosixPath, files) for key in (p.stem, p.name)}
        ratings = named.get("ratings") or named.get("u.data") or (len(files) == 1 and files[0])
        if not ratings:
            raise RefusalError("This zip has no file called ratings. Unpack it, and choose one.")
        titles = named.get("movies") or named.get("u.item")
        return unpacked(archive.read(ratings))[0], archive.read(titles) if titles else None
    except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, zlib.error):
        raise RefusalError("The file is damaged or locked, and cannot be unpacked.") from None


def grids_in(data: bytes, choices: Choices) -> dict[str, Grid]:
    """The sheets that hold anything, by name. A text file is one sheet with no name."""
    grids = _sheets(data, choices.sheet) if is_packed(data) else {"": _text(data, choices)}
    if not (filled := {name: grid for name, grid in grids.items() if grid.codes.size}):
        raise RefusalError("The file is empty.")
    return filled


def _check_shape(height: int, width: int) -> None:
    if width > MOST_COLUMNS or height * width > MOST_CELLS:
        raise RefusalError("The table is over the limit of 100,000 columns or 64 million cells.")


def _grid(cells: Any, widths: Ints) -> Grid:
    import pandas as pd  # slow to import, and the worker's other jobs never need it

    codes, spellings = pd.factorize(np.append(np.array([""], object), cells.ravel("F")))
    codes = codes[1:].astype(np.int32).reshape(cells.shape, order="F")
    width = np.flatnonzero(codes.any(axis=0)).max(initial=-1) + 1
    return Grid(codes[:, :width], spellings, np.arange(len(cells)) + 1, widths)


def _sheets(data: bytes, wanted: str | None) -> dict[str, Grid]:
    grids = {}
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible or about.name == wanted:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                _check_shape(sheet.total_height, sheet.total_width)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                text = [[as_label(getattr(c, "value", c)).strip() for c in row] for row in rows]
                grid = _grid(np.array(text or [[]], object), np.full(len(rows) or 1, MOST_COLUMNS))
                grids[about.name] = grid.rows(grid.codes.any(axis=1))
    except CalamineError:
        raise RefusalError("The workbook is damaged or locked. Save it again as xlsx.") from None
    return grids


def _commonest_separator(lines: list[str]) -> str:
    """The mark that most lines have, and then the one that they have equally often."""
    lines = [re.sub(r'"[^"]*"', "q", line).strip(" ") for line in lines if line[:2] != "# "]

    def regularity(mark: str) -> tuple[float, int]:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        # Names have spaces in them too, so those count for less.
        return counts.total() * (0.4 if mark == " " else 1), max(counts.values(), default=0)

    return max(SEPARATORS, key=regularity)


def _text(data: bytes, choices: Choices) -> Grid:
    import pandas as pd

    decoded = UnicodeDammit(
        data if len(data) > 3 else b" ", user_encodings=["utf-8", "windows-1252"]
    )
    text = (decoded.unicode_markup or "").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if "\0" in text or re.search(r"[\x01-\x08]", text[:10_000]):
        raise RefusalError("This is not a text file or a workbook. Save it as CSV or xlsx.")
    lines = text.split("\n")
    mark = choices.separator or _commonest_separator(lines[:300])
    if len(mark) > 1:  # pandas is only quick with a single character
        lines, mark = text.replace(mark, "\x1f").split("\n"), "\x1f"
    if mark == " ":
        lines = [" ".join(line.split()) for line in lines]
    if choices.multiline is False:
        lines = [line.replace('"', "") if line.count('"') % 2 else line for line in lines]
    widths = np.array([line.count(mark) + 1 for line in lines])
    opening = re.sub(r'(?<![^\n\t ,;|])"[^"]*"', "", "\n".join(lines[:1000])).split("\n")
    width = max(line.count(mark) for line in opening) + 3  # two spare, for what a later line spills
    _check_shape(len(lines), width - 2)
    mend = {"Ignore that quotation mark": {"multiline": False}}
    try:
        cells = pd.read_csv(
            BytesIO("\n".join([mark.join(map(str, range(width))), *lines, ""]).encode()),
            sep=mark,
            usecols=range(width),
            index_col=False,
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            quoting=csv.QUOTE_NONE if mark == "\x1f" else csv.QUOTE_MINIMAL,
        ).to_numpy()
    except pd.errors.ParserError:
        line = max((n for n, one in enumerate(lines, 1) if one.count('"') % 2), default=0)
        if not line:
            raise RefusalError("The quotation marks in this file do not pair up.") from None
        raise UnsettledError(
            f"Line {line} has a quotation mark that is never closed.", mend
        ) from None
    grid = _grid(cells, widths)
    if len(cells) < len(lines) and grid.codes.size:
        breaks = np.array([cell.count("\n") for cell in grid.spellings])
        extra = breaks[grid.codes].sum(axis=1)
        starts = grid.lines + extra.cumsum() - extra
        grid = grid._replace(lines=starts, widths=widths[starts - 1])
        marks = np.array([cell.count(mark) for cell in grid.spellings]) * (breaks > 0)
        whole_rows = (marks[grid.codes] >= max(np.median(widths) - 1, 1)).any(axis=1)
        if choices.multiline is None and whole_rows.any():
            raise UnsettledError(
                f"A quotation mark on line {starts[whole_rows][0]} swallows the next lines.",
                mend | {"They are one cell": {"multiline": True}},
            )
    if decoded.original_encoding == "windows-1252":
        grid = grid._replace(remark="If accents look wrong, save the file as CSV UTF-8.")
    return grid.rows(grid.codes.any(axis=1))
