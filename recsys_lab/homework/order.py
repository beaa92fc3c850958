"""One press of Make on the Teach page."""

from typing import NamedTuple

from recsys_core.practice import generate

from .banks import UNTITLED, question_bank
from .latex import key_tex, sheets_tex
from .own import own_problem
from .sheets import Variants, key_html, sheets_html
from .variants import variants_of

PRINTERS = {"html": (sheets_html, key_html), "tex": (sheets_tex, key_tex)}


class Order(NamedTuple):
    format: str  # one of PRINTERS, or of a bank's
    title: str
    topics: tuple[str, ...]
    recipes: tuple[str, ...]
    variants: int
    secret: str
    concepts: bool = False
    first: int | None = None  # to print the quiz's own problems, from this number on

    def files(self) -> dict[str, bytes]:
        own = [own_problem(recipe) for recipe in self.recipes]
        if self.format not in PRINTERS:
            drawn = self.topics, self.variants, self.secret
            bank = question_bank(*drawn, self.format, self.title, self.concepts, own)
            return {"bank-moodle.xml" if self.format == "moodle" else "bank-canvas.zip": bank}
        variants = {name: [*problems, *own] for name, problems in self._drawn().items()}
        sheets, key = (make(self.title or UNTITLED, variants) for make in PRINTERS[self.format])
        return {
            f"worksheet.{self.format}": sheets.encode(),
            f"worksheet-key.{self.format}": key.encode(),
        }

    def _drawn(self) -> Variants:
        if not self.topics:
            return {"": []}
        if self.first is not None:
            numbers = range(self.first, self.first + self.variants)
            return {f"variant {n}": [generate(topic, n) for topic in self.topics] for n in numbers}
        drawn = (variants_of(one, self.variants, self.secret, self.title) for one in self.topics)
        return {f"variant {n}": row for n, row in enumerate(zip(*drawn, strict=True), 1)}
