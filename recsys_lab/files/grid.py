"""From bytes to a grid: a DataFrame of text, with each row under its line in the file."""

import gzip
import re
import zlib
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from recsys_core import RefusalError
from recsys_core.sparse.inputs import as_label

from .choices import Choices, UnsettledError

MOST_BYTES = MOST_CELLS = 64 * 1024 * 1024
SEPARATORS = {"\t": "Tab", "::": "::", ";": ";", ",": ",", "|": "|", " ": "Spaces"}
PACKED = _ZIP, _GZIP, _XLS = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_AS_TYPED = {"dtype": object, "na_filter": False, "skip_blank_lines": False, "index_col": False}


def _check_size(size: int, when: str = "") -> None:
    if size > MOST_BYTES:
        raise RefusalError(f"The file is larger than the limit of 64 MB{when}.")


def _check_shape(height: int, width: int) -> None:
    if width > 100_000 or height * width > MOST_CELLS:
        raise RefusalError("The table is over the limit of 100,000 columns or 64 million cells.")


def unpacked(data: bytes) -> tuple[bytes, bytes | None]:
    """The ratings file, and the titles file if a zip holds one beside it."""
    _check_size(len(data))
    try:
        if data.startswith(_GZIP):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MOST_BYTES + 1)
            _check_size(len(data), " once unpacked")
        if not data.startswith(_ZIP):
            return data, None
        archive = ZipFile(BytesIO(data))
        _check_size(sum(member.file_size for member in archive.infolist()), " once unpacked")
        files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if {"[Content_Types].xml", "content.xml"} & set(files):  # a workbook
            return data, None
        named = {key.lower(): str(p) for p in map(PurePosixPath, files) for key in (p.stem, p.name)}
        ratings = named.get("ratings") or named.get("u.data") or (len(files) == 1 and files[0])
        if not ratings:
            raise RefusalError("This zip has no file called ratings. Unpack it, and choose one.")
        titles = named.get("movies") or named.get("u.item")
        return unpacked(archive.read(ratings))[0], archive.read(titles) if titles else None
    except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, zlib.error):
        raise RefusalError("The file is damaged or locked, and cannot be unpacked.") from None


def grids_in(data: bytes, choices: Choices) -> dict[str, pd.DataFrame]:
    """The sheets by name, without empty rows or margins. A text file is one sheet with no name."""
    grids = {}
    sheets = _sheets(data, choices) if data.startswith(PACKED) else {"": _text(data, choices)}
    for name, sheet in sheets.items():
        grid = pd.DataFrame(sheet.to_numpy(), sheet.index + 1, dtype=object, copy=False)
        filled = grid.to_numpy(bool)
        if len(used := filled.any(axis=0).nonzero()[0]):
            grids[name] = grid.iloc[filled.any(axis=1), used[0] : used[-1] + 1]
    if not grids:
        raise RefusalError("The file is empty.")
    return grids


def _sheets(data: bytes, choices: Choices) -> dict[str, pd.DataFrame]:
    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible or about.name == choices.sheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                _check_shape(sheet.total_height, sheet.total_width)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                text = [[as_label(getattr(c, "value", c)).strip() for c in row] for row in rows]
                sheets[about.name] = pd.DataFrame(text, dtype=object)
    except CalamineError:
        raise RefusalError("The workbook is damaged or locked. Save it again as xlsx.") from None
    return sheets


def _text(data: bytes, choices: Choices) -> pd.DataFrame:
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text or re.search(r"[\x01-\x08]", text[:10_000]):
        raise RefusalError("This is not a text file or a workbook. Save it as CSV or xlsx.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip().split("\n")
    if choices.multiline is False:
        lines = [line.replace('"', "") if line.count('"') % 2 else line for line in lines]
    sample = re.sub(r'(?m)^# .*|(?<![^\n\t ,;|])"[^"]*"', "", "\n".join(lines[:1000])).split("\n")
    having = {mark: float(sum(mark in line for line in sample)) for mark in SEPARATORS}
    having[" "] *= 0.4  # names have spaces in them too
    mark = choices.separator or max(having, key=having.__getitem__)
    width = max(line.count(mark) for line in sample) + 1
    _check_shape(len(lines), width)
    places = range(width + 2)  # with room for what a later line spills
    text = "\n".join([mark.join(map(str, places)), *lines, ""])
    if len(mark) > 1:  # pandas is only quick with a single character
        text, mark = text.replace(mark, "\x1f"), "\x1f"
    saved, mend = BytesIO(text.encode()), {"Ignore that quotation mark": False}
    try:
        grid = pd.read_csv(saved, sep=mark, usecols=places, skipinitialspace=True, **_AS_TYPED)
    except pd.errors.ParserError:
        line = max((n for n, one in enumerate(lines, 1) if one.count('"') % 2), default=1)
        raise UnsettledError(f"Line {line} has an unclosed quote.", multiline=mend) from None
    if len(grid) < len(lines):  # some cells run over several lines
        breaks = grid.map(lambda cell: cell.count("\n"))
        grid.index += breaks.sum(axis=1).cumsum().shift(fill_value=0).to_numpy()
        marks = grid.map(lambda cell: cell.count(mark) * ("\n" in cell)).max(axis=1)
        if choices.multiline is None and len(rows := marks[marks >= max(width // 2, 1)]):
            question = f"A quotation mark on line {rows.index[0] + 1} swallows the next lines."
            raise UnsettledError(question, multiline=mend | {"They are one cell": True})
    return grid
