"""From bytes to a grid: a DataFrame of text, with each row under its line in the file."""

import gzip
import re
import zlib
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from recsys_core import RefusalError
from recsys_core.sparse.inputs import as_label

from . import Choices, UnsettledError

MOST_BYTES = MOST_CELLS = 64 * 1024 * 1024
SEPARATORS = {"\t": "Tab", "::": "::", ";": ";", ",": ",", "|": "|", " ": "Spaces"}
PACKED = _ZIP, _GZIP, _XLS = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_AS_TYPED = {"sep": "\0", "names": [0], "dtype": "O", "na_filter": False, "skipinitialspace": True}


def check_limits(size: int = 0, ratings: int = 0, height: int = 0, width: int = 0) -> None:
    if size > MOST_BYTES:
        raise RefusalError("The file is larger than the limit of 64 MB, as saved or once unpacked.")
    if ratings > 2_000_000:
        raise RefusalError("The file has more than the limit of 2 million (2,000,000) ratings.")
    if width > 100_000 or height * width > MOST_CELLS:
        raise RefusalError("The table is over the limit of 100,000 columns or 64 million cells.")


def grids_in(data: bytes, choices: Choices) -> tuple[dict[str, pd.DataFrame], bytes | None]:
    """The sheets by name, without empty rows or margins, and a zip's titles. Text is one sheet."""
    try:
        data, titles = _unpacked(data)
        sheets = _sheets(data, choices) if data.startswith(PACKED) else {"": _text(data, choices)}
    except (BadZipFile, CalamineError, EOFError, KeyError, OSError, RuntimeError, zlib.error):
        raise RefusalError("The file is damaged or locked. Save it again as CSV or xlsx.") from None
    grids = {}
    for name, sheet in sheets.items():
        filled = sheet.to_numpy(bool)
        if len(used := filled.any(axis=0).nonzero()[0]):
            grids[name] = sheet.iloc[filled.any(axis=1), used[0] : used[-1] + 1]
    if not grids:
        raise RefusalError("The file is empty.")
    return grids, titles


def _unpacked(data: bytes, so_far: int = 0) -> tuple[bytes, bytes | None]:
    check_limits(size=max(len(data), so_far))  # archives within archives share one limit
    if data.startswith(_GZIP):
        inside = gzip.GzipFile(fileobj=BytesIO(data)).read(MOST_BYTES + 1)
        return _unpacked(inside, so_far + len(inside))
    if not data.startswith(_ZIP):
        return data, None
    archive = ZipFile(BytesIO(data))
    check_limits(size=(so_far := so_far + sum(member.file_size for member in archive.infolist())))
    files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
    if {"[Content_Types].xml", "content.xml"} & set(files):  # a workbook
        return data, None
    named = {key.lower(): str(p) for p in map(PurePosixPath, files) for key in (p.stem, p.name)}
    ratings = named.get("ratings") or named.get("u.data") or (len(files) == 1 and files[0])
    if not ratings:
        raise RefusalError("This zip has no file called ratings. Unpack it, and choose one.")
    titles = named.get("movies") or named.get("u.item")
    return _unpacked(archive.read(ratings), so_far)[0], archive.read(titles) if titles else None


def _sheets(data: bytes, choices: Choices) -> dict[str, pd.DataFrame]:
    book, sheets = CalamineWorkbook.from_filelike(BytesIO(data)), {}
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible or about.name == choices.sheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            check_limits(height=sheet.total_height, width=sheet.total_width)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            text = [[as_label(getattr(c, "value", c)).strip() for c in row] for row in rows]
            sheets[about.name] = pd.DataFrame(text, range(1, len(text) + 1), dtype=object)
    return sheets


def _text(data: bytes, choices: Choices) -> pd.DataFrame:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text or re.search(r"[\x01-\x08]", text[:10_000]):
        raise RefusalError("This is not a text file or a workbook. Save it as CSV or xlsx.")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if choices.multiline is False:
        text = "\n".join(s.replace('"', "") if s.count('"') % 2 else s for s in text.split("\n"))
    opening = "\n".join(line for line in text.split("\n", 1000)[:1000] if line[:2] != "# ")
    sample = re.sub(r'"(?<![^\n\t ,;|]")[^"]*"', "", opening).split("\n")  # without quoted cells
    having = {mark: float(sum(mark in line for line in sample)) for mark in SEPARATORS}
    having[" "] *= 0.4  # names have spaces in them too
    mark = choices.separator or max(having, key=having.__getitem__)
    height, width = text.count("\n") + 1, max(line.count(mark) for line in sample) + 1
    check_limits(ratings=height - text.count("\n\n") - 1000, height=height, width=width)
    if len(mark.encode()) > 1 or mark in '"\n':  # pandas splits at one plain byte
        text, mark = text.replace(mark, "\x1f"), "\x1f"
    return _parsed(text, mark, width, choices.multiline)


def _parsed(text: str, mark: str, width: int, multiline: bool | None) -> pd.DataFrame:
    """pandas has a cost for each column, so it reads all the cells as one, line ends included."""
    end = f"{mark}\n{mark}"
    saved = BytesIO(f'{text}\n\x01"'.replace("\n", end).encode())  # closes a quote left open
    with saved:
        cells = pd.read_csv(saved, lineterminator=mark, skip_blank_lines=mark == " ", **_AS_TYPED)
    cells = cells[0].to_numpy(copy=True)
    ends = np.flatnonzero(cells == "\n")
    starts, lines = np.append(0, ends[:-1] + 1), np.arange(1, len(ends) + 1)
    if len(ends) <= text.count("\n"):  # some cells run over several lines
        line_of = np.cumsum([1, *(cell.count("\n") for cell in cells)])
        for at in np.setdiff1d(np.diff(line_of).nonzero(), ends):
            cells[at], closed = cells[at].replace(end, "\n"), at < len(cells) - 1
            if not closed or (multiline is None and cells[at].count(mark) >= max(width // 2, 1)):
                question = f"Line {line_of[at]} opens a quotation mark and does not close it."
                if multiline is False:  # its marks are even in number, so none was ignored
                    raise RefusalError(f"{question} Take the mark out, and save the file again.")
                ways = {"The cell goes on below": True} if closed else {}
                raise UnsettledError(question, multiline={"Ignore that mark": False} | ways)
        lines = line_of[starts]
    cells[ends] = ""  # a short row is filled up from its end
    places = starts[:, None] + np.arange(min(np.max(ends - starts), width + 2))  # 2 show a spill
    np.minimum(places, ends[:, None], out=places)
    grid = pd.DataFrame(cells[places], lines, dtype=object, copy=False)
    grid.attrs["spaced"] = mark == " "
    return grid
