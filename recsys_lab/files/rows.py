"""From bytes to numbered rows of text cells."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator
from io import BytesIO, StringIO
from itertools import islice
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from bs4 import UnicodeDammit

from recsys_core import RefusalError

MOST_BYTES = 64 * 1024 * 1024
Row = tuple[int, list[str]]  # the line number and the cells

_SEPARATORS = ("\t", "::", ";", ",", "|", " ")


def check_size(size: int, when: str = "") -> None:
    if size > MOST_BYTES:
        raise RefusalError(f"The file is larger than the limit of 64 MB{when}.")


def unpacked(data: bytes) -> tuple[bytes, bytes | None]:
    """The ratings file, and the titles file if a zip holds one beside it."""
    check_size(len(data))
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=BytesIO(data)).read(MOST_BYTES + 1)
            check_size(len(data), " once unpacked")
        if not data.startswith(b"PK\x03\x04"):
            return data, None
        archive = ZipFile(BytesIO(data))
        check_size(sum(member.file_size for member in archive.infolist()), " once unpacked")
        if "xl/workbook.xml" in archive.namelist():
            return data, None
        files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        named = {PurePosixPath(name).stem.lower(): name for name in files}
        if len(files) != 1 and "ratings" not in named:
            raise RefusalError(
                "This archive has no file called ratings. Upload a CSV or xlsx file."
            )
        ratings = archive.read(named.get("ratings", files[0]))
        return unpacked(ratings)[0], archive.read(named["movies"]) if "movies" in named else None
    except (BadZipFile, EOFError, OSError, RuntimeError, zlib.error):
        raise RefusalError("The file is damaged or locked, and cannot be unpacked.") from None


def rows_of(data: bytes) -> Iterator[Row]:
    if data.startswith(b"PK\x03\x04"):
        return _sheet_rows(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise RefusalError("This is an old or locked Excel file. Save it as xlsx or CSV.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if re.search(r"[\x00-\x08]", text[:10_000]):
        raise RefusalError("This is not a text file or an xlsx workbook. Save it as CSV or xlsx.")
    return _text_rows(text, _separator(text))


def _separator(text: str) -> str:
    """The first separator that gives most of the opening lines three cells, or else two."""
    lines = [line for line in text[:500_000].splitlines() if line.strip()]
    sample = "\n".join(line[:2_000] for line in islice(lines, 50))
    unquoted = re.sub(r'"[^"\n]*"', "q", sample).splitlines()
    for least in (2, 1):
        scores = {
            mark: sum(line.strip(" ").count(mark) >= least for line in unquoted)
            for mark in _SEPARATORS
        }
        # Names have spaces in them too, so a space wins only where no real separator is in use.
        if any(sum(mark in line for line in unquoted) == len(unquoted) for mark in "\t;|"):
            scores[" "] = 0
        if (best := max(scores.values())) * 2 >= max(len(unquoted), 1):
            return next(mark for mark, score in scores.items() if score >= 0.6 * best)
    return ","


def _text_rows(text: str, separator: str) -> Iterator[Row]:
    quote: str | None = '"'
    if separator == "::":
        text, separator, quote = text.replace("::", "\x1f"), "\x1f", None
    lines = StringIO(text, newline="")
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        quotechar=quote,
        skipinitialspace=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise RefusalError(f"Line {line} has a quotation mark that is never closed.") from None


def _sheet_rows(data: bytes) -> Iterator[Row]:
    """The first sheet that has anything in it."""
    from openpyxl import load_workbook  # slow to import, and most visits never need it

    try:
        for sheet in load_workbook(BytesIO(data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            used = False
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                cells = ["" if value is None else str(value) for value in values]
                used = used or any(cells)
                yield line, cells
            if used:
                return
    except Exception as error:  # openpyxl has no one exception for a damaged workbook
        raise RefusalError("The workbook is damaged. Save it again as xlsx or CSV.") from error
