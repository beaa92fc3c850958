"""Reading a bank back as Moodle and Canvas would. It shares no code with what writes one."""

import io
import re
import zipfile
from html import unescape
from typing import NamedTuple
from xml.dom import minidom

from bs4 import BeautifulSoup

NUMBER = r"-?\d+\.?\d*"


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def words(markup):
    return " ".join(soup(markup).get_text(" ").replace("\u2060", "").split())


def inside(node, *path):
    for name in path:
        node = node.getElementsByTagName(name)[0]
    return "".join(child.data for child in node.childNodes if child.nodeType == child.TEXT_NODE)


class Answer(NamedTuple):
    right: bool
    text: str
    feedback: str

    @property
    def span(self):
        middle, tolerance = map(float, re.fullmatch(f"({NUMBER}):({NUMBER})", self.text).groups())
        return middle - tolerance, middle + tolerance


class Box(NamedTuple):
    kind: str
    answers: list

    def given(self, number):
        """The first answer that fits."""
        return next((one for one in self.answers if one.span[0] <= number <= one.span[1]), None)

    def accepts(self, number):
        return bool((found := self.given(number)) and found.right)


def _box(kind, body):
    answers = []
    for part in re.split(r"(?<!\\)~", body):
        mark, rest = re.fullmatch(r"(=|%-?\d+%)?(.+)", part, re.S).groups()
        text, *feedback = re.split(r"(?<!\\)(?<!&)(?<!&amp;)#", rest, maxsplit=1)
        # References are decoded on import, and what is left is shown as HTML.
        answers.append(
            Answer(mark == "=", words(unescape(text)), words(unescape("".join(feedback))))
        )
    return Box(kind, answers)


class Cloze(NamedTuple):
    text: str
    boxes: dict
    solution: str


def read_moodle(data):
    """Each category's questions. A multiple choice is its text and its answers."""
    assert data.startswith(b"<?xml")
    categories = {}
    for node in minidom.parseString(data).getElementsByTagName("question"):
        if (kind := node.getAttribute("type")) == "category":
            questions = categories.setdefault(inside(node, "category", "text"), [])
            continue
        assert inside(node, "name", "text")
        text = inside(node, "questiontext", "text")
        if kind == "multichoice":
            answers = [
                Answer(
                    one.getAttribute("fraction") == "100",
                    words(inside(one, "text")),
                    words(inside(one, "feedback", "text")),
                )
                for one in node.getElementsByTagName("answer")
            ]
            questions.append((words(text), answers))
            continue
        assert kind == "cloze"
        *pieces, _ = re.split(r"\{\d*:([A-Z_]+):(.*?)(?<!\\)\}", text, flags=re.S)
        labels = [words(str(soup(before).select("div")[-1])) for before in pieces[::3]]
        boxes = dict(zip(labels, map(_box, pieces[1::3], pieces[2::3]), strict=True))
        questions.append(Cloze(pieces[0], boxes, inside(node, "generalfeedback", "text")))
    return categories


class Item(NamedTuple):
    text: str
    span: tuple  # of a numerical question
    choices: dict  # whether each is right
    feedback: dict


def read_canvas(data):
    """Each group's items. The manifest must lead to them, and each group must draw one."""
    package = zipfile.ZipFile(io.BytesIO(data))
    files = minidom.parseString(package.read("imsmanifest.xml")).getElementsByTagName("file")
    quiz, _ = (minidom.parseString(package.read(file.getAttribute("href"))) for file in files)
    groups = {}
    for group in quiz.getElementsByTagName("section")[1:]:
        assert inside(group, "selection_number") == "1"
        groups[group.getAttribute("title")] = list(map(_item, group.getElementsByTagName("item")))
    return groups


def _item(node):
    [scoring] = (one.parentNode for one in node.getElementsByTagName("setvar"))
    numerical = scoring.getElementsByTagName("vargte")
    span = tuple(float(inside(scoring, end)) for end in ("vargte", "varlte") if numerical)
    choices = {
        words(inside(one, "mattext")): one.getAttribute("ident") == inside(scoring, "varequal")
        for one in node.getElementsByTagName("response_label")
        if not numerical
    }
    notes = node.getElementsByTagName("itemfeedback")
    feedback = {one.getAttribute("ident"): inside(one, "mattext") for one in notes}
    return Item(inside(node, "presentation", "mattext"), span, choices, feedback)
