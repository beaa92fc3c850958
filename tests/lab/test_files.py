import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys_core import Ratings, RefusalError
from recsys_lab.exports import ratings_csv
from recsys_lab.files import Choices, read_ratings
from recsys_lab.files.reading import understand
from tests import reference
from tests.lab.surveys import triples, workbook, zipped

# Invented ratings.
TRIPLES = [
    ("Noé", "Léon", 5),
    ("Noé", "Fly, The", 3.5),
    ("Noé", "007", 1),
    ("NA", "Léon", 4),
    ("NA", "007", 0),
    ("Bjørn", "Fly, The", 2),
    ("Bjørn", "007", 4.5),
]
WIDE = 'Name,Léon,"Fly, The",007\nNoé,5,3.5,1\nNA,4,,0\nBjørn,,2,4.5\n'
TABS = WIDE.replace('"Fly, The"', "F").replace(",", "\t").replace("F", "Fly, The")


def long(form, header=""):
    return header + "".join(form.format(u=u, i=i, r=r) for u, i, r in TRIPLES)


LONG = long('{u},"{i}",{r}\n', "user,item,rating\n")
SHAPES = {
    "long": LONG,
    "double colon": long("{u}::{i}::{r}::1700000000\n"),
    "tabs, no header": long("{u}\t{i}\t{r}\t1700000000\n"),
    "spaces": long('{u}  "{i}" {r} \n'),
    "reordered, BOM, CRLF": long(
        '{r},1,"{i}",{u}\r\n', "\ufeffRating ,Timestamp, MovieId,UserID\r\n"
    ),
    "code fence and total": "```\n" + long("{u}\t{i}\t{r}\n") + "Total\t\t20\n```\n",
    "wide": WIDE,
    "empty corner": WIDE.removeprefix("Name"),
    "no corner, as R writes": WIDE.removeprefix("Name,"),
    "question marks, CR": WIDE.replace(",,", ",?,").replace("\n", "\r"),
    "title and empty rows": "Film night,,,\n,,,\n" + WIDE.replace(",,", ",N/A,") + ",,,\n",
    "two header rows": "Who,Films,Films,Films\n" + WIDE,
    "semicolons, cp1252": TABS.replace("\t", ";").replace(".", ",").encode("cp1252"),
    "UTF-16": TABS.encode("utf-16"),
    "form export": "Timestamp," + WIDE.strip().replace("\n", "\n2026/11/01 10:15:00,"),
    "names last": 'Léon,"Fly, The",007,Name\n5,3.5,1,Noé\n4,,0,NA\n,2,4.5,Bjørn\n',
    "names last, unheaded": 'Léon,"Fly, The",007,\n5,3.5,1,Noé\n4,,0,NA\n,2,4.5,Bjørn\n',
    "items in rows": 'Movie,Noé,NA,Bjørn\nLéon,5,4,\n"Fly, The",3.5,,2\n007,1,0,4.5\n',
    "markdown": "| Name | Léon | Fly, The | 007 |\n|---|---|---|---|\n| Noé | 5 | 3.5 | 1 |\n"
    "| NA | 4 | | 0 |\n| Bjørn | | 2 | 4.5 |\n",
    "xlsx": workbook(Sheet1=[["user", "item", "rating"], *TRIPLES]),
    "gzip": gzip.compress(LONG.encode()),
    "zip": zipped({"set/README.txt": "hello", "set/ratings.csv": LONG}),
}


def read(content, titles=None, **choices):
    data = content.encode() if isinstance(content, str) else content
    reading = understand(data, titles and titles.encode(), Choices(**choices))
    if reading.obstacle:
        raise reading.obstacle
    return reading


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_table(shape):
    assert triples(read(SHAPES[shape]).ratings) == set(TRIPLES)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1,10,5\n1,20,3\n2,10,4\n", {("1", "10", 5), ("1", "20", 3), ("2", "10", 4)}),
        ("userId,10,20\n1,5,3\n2,4,\n", {("1", "10", 5), ("1", "20", 3), ("2", "10", 4)}),
        ("1,11,5,7\n1,21,3,8\n2,11,4,9\n", {("1", "11", 5), ("1", "21", 3), ("2", "11", 4)}),
        (
            "5,,3,1\n4,,,2\n",
            {("U1", "M1", 5), ("U1", "M3", 3), ("U1", "M4", 1), ("U2", "M1", 4), ("U2", "M4", 2)},
        ),
        ("5 3\n4 ?\n", {("U1", "M1", 5), ("U1", "M2", 3), ("U2", "M1", 4)}),
        ("A,B\n5,3\n4,\n", {("U1", "A", 5), ("U1", "B", 3), ("U2", "A", 4)}),
        ("Ana,5,3\nBo,4,\n", {("Ana", "M1", 5), ("Ana", "M2", 3), ("Bo", "M1", 4)}),
        (",A,B\nAna,5,3\nAna,4,\n", {("Ana", "A", 5), ("Ana", "B", 3), ("Ana (2)", "A", 4)}),
    ],
)
def test_small_tables_as_typed(content, expected):
    assert triples(read(content).ratings) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LONG.replace('NA,"Léon",4', "NA,Léon,four"), 'Line 5, column 3: "four"'),
        ("\n\n" + WIDE.replace("3.5", "#DIV/0!"), 'Line 4, column 3: "#DIV/0!"'),
        (LONG.replace("3.5", "3,5"), "Line 3 has a cell too many"),
        (WIDE.replace("3.5", "3,5"), "Line 2 has a cell too many"),
        (TABS.replace("3.5", "1,234"), 'Line 2, column 3: "1,234"'),
        ("5,3,1\n4,2,5\n1,1,3\n", "layout='long' or layout='wide'"),
        ("user,item,rating\n", "no ratings"),
        ("Dear all, hello.\nBring a pen, a ruler, and paper.\nGood luck, Jo.", "no ratings"),
        ("", "empty"),
        (",A,B,C\nx,1,,2\ny,2,for,3\nz,3,,4\n", '"B" is unlike.*line 3'),
        ("1," * 100_001, "100,000 columns"),
        (b"%PDF-1.4\x00\x01\x02", "not a text file"),
        (b"PK\x03\x04 damaged", "damaged"),
    ],
)
def test_bad_files_name_the_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b" " * (64 * 2**20 + 1), "limit of 64 MB"),
        (lambda: gzip.compress(b" " * (65 * 2**20), 1), "64 MB.* once unpacked"),
        (lambda: zipped({"xl/workbook.xml": b" " * (65 * 2**20)}), "64 MB.* once unpacked"),
        (lambda: gzip.compress(gzip.compress(b" " * 2**25 + b"1", 0), 0), "64 MB.* once unpacked"),
        (lambda: b"user,item,rating\n" + b"a,b,1\n" * 2_000_001, "2 million"),
    ],
)
def test_limits(make, message):
    with pytest.raises(ValueError, match=message):
        read(make())


def test_the_preview_says_what_was_understood():
    found = read("user,item,rating,mood\na,x,2,ok\na,x,5,ok\nA,y,1,ok\n")
    notes = " ".join(found.cautions)
    for expected in ("1 duplicate", "kept apart: a, A"):
        assert expected in notes
    assert found.roles == {"user": "user", "item": "item", "rating": "rating", "mood": None}


def test_corrections():
    r = read(",A,B\nx,5,0\ny,4,3\n", swap=True, zero_is_unrated=True).ratings
    assert triples(r) == {("A", "x", 5), ("A", "y", 4), ("B", "y", 3)}
    assert len(read("5,3,1\n4,2,5\n1,1,3\n", layout="wide").ratings) == 9


@pytest.mark.parametrize(
    "titles",
    ["movieId,title,genres\n01,Up,Family|Comedy\n02,Up,\n", "01::Up::Family|Comedy\n02::Up::\n"],
)
def test_titles_and_genres(titles):
    r = read("user,item,rating\na,01,5\na,02,3\nb,03,1\n", titles).ratings
    assert (r.items, r.genres) == (("Up", "Up (2)", "03"), (("Family", "Comedy"), (), ()))


def test_reading_from_a_path(tmp_path):
    (tmp_path / "r.csv").write_text(WIDE, "utf-8")
    assert read_ratings(tmp_path / "r.csv").scale == (0, 5)
    with pytest.raises(ValueError, match="Cannot read"):
        read_ratings(tmp_path / "missing.csv")


@given(reference.matrices())
def test_an_exported_matrix_reads_back(rows):
    names = ["=1+1", "@x", 'a,"b"', "R&D_50%", "שלום 😀", "-2"]
    rows[0][0] = 1
    r = Ratings.from_matrix(rows, names[: len(rows)], names[::-1][: len(rows[0])], (0, 5))
    text = ratings_csv(r)
    assert "\n'=1+1," in text
    assert triples(read(text, anyway=True, zero_is_unrated=False, scale=(0, 5)).ratings) == triples(
        r
    )


@given(st.text(',;\t\n\r" a1.5?-|:#', max_size=60))
def test_any_text_gives_ratings_or_a_message(content):
    try:
        outcome = np.isfinite(read(content).ratings.by_user.values).all()
    except ValueError as error:
        outcome = isinstance(error, RefusalError) and str(error).endswith(".")
    assert outcome
