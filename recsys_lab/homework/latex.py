"""Sheets and their key as whole LaTeX documents, which need only the packages of a basic TeX."""

from collections.abc import Iterable, Iterator, Sequence

from recsys_core.practice import Problem
from recsys_core.practice.problems import cell_text
from recsys_core.practice.topics import Figures
from recsys_core.working.notation import escape_tex
from recsys_core.working.steps import Step

from .key import HOW_TO_ANSWER, HOW_TO_MARK, key_to
from .sheets import Variants, heading, numbered

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=18mm]{geometry}
\usepackage{amsmath,array,graphicx,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  % A letter that pdfLaTeX lacks is printed as its code. For other scripts, use LuaLaTeX and a font.
  \newcommand\orcode[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \DeclareUnicodeCharacter{#2}{[U+#2]}\fi}
LETTERS\else
  \usepackage{fontspec}
\fi
\newcommand\fitted[1]{\sbox0{$\displaystyle#1$}%
  \ifdim\wd0>\linewidth\resizebox{0.95\linewidth}{!}{\usebox0}\else\usebox0\fi}
\pagestyle{empty}
\setlength\tabcolsep{3pt}
\setlength\parindent{0pt}
\setlength\parskip{4pt}
\raggedright
"""
_WIDEST = 90  # characters across the page


def sheets_tex(title: str, variants: Variants) -> str:
    def sheet(variant: str, problems: Sequence[Problem]) -> Iterator[str]:
        name = escape_tex(heading(title, variant))
        yield rf"{{\large\bfseries {name}}}\hfill\mbox{{Name: \rule{{60mm}}{{0.4pt}}}}\par"
        yield HOW_TO_ANSWER
        for number, problem in enumerate(problems, 1):
            boxes = (rf"{escape_tex(name)}:~\rule{{18mm}}{{0.4pt}}" for name in problem.asked)
            boxes = (rf"\mbox{{{box}}}" if len(box) < _WIDEST else box for box in boxes)
            spaced = r"{\baselineskip=20pt " + "\\quad\n".join(boxes) + r"\par}"
            yield _together([*_question(number, problem), spaced])
            yield rf"\vspace{{8mm plus {len(problem.asked)}fill}}"
        yield r"\clearpage"

    return _document(part for one in variants.items() for part in sheet(*one))


def key_tex(title: str, variants: Variants) -> str:
    def worked(number: int, problem: Problem, before: str) -> Iterator[str]:
        yield _together([before, *_question(number, problem)])
        yield r"\begin{enumerate}\setlength\lineskip{4pt}"
        for line in key_to(problem):
            maths = [*map(_maths, line.working)] or [""]
            names = [escape_tex(step.name) for step in line.working[:-1]]
            names.append(rf"\textbf{{{escape_tex(line.name)}}}")
            steps = [f"{name}: {formula}" for name, formula in zip(names, maths, strict=True)]
            slips = "".join(f" Not {text}" for text in line.likely)
            steps.append(rf"{{\small\textbf{{{escape_tex(line.remark)}}}{escape_tex(slips)}\par}}")
            yield r"\item\relax " + "\\par\n".join(steps)
        yield r"\end{enumerate}"

    parts = [rf"{{\large\bfseries {escape_tex(title)}: key}}", HOW_TO_MARK]
    for variant, problems in variants.items():
        for number, problem in enumerate(problems, 1):
            name = rf"{{\large\bfseries {variant.capitalize()}}}" * (number == 1)
            parts += worked(number, problem, name)
    return _document(parts)


def _maths(step: Step) -> str:
    """TeX breaks a long sum, but not inside a root or a fraction. Those shrink to the line."""
    latex, numbers = step.latex(), step.substitution
    if step.term.op in ("sqrt", "divide") and len(numbers) > _WIDEST:
        latex = latex.replace(numbers, rf"\fitted{{{numbers}}}")
    return rf"$\displaystyle {latex}$"


def _document(paragraphs: Iterable[str]) -> str:
    body = "\n\n".join(paragraphs)
    letters = sorted(letter for letter in set(body) if not letter.isascii())
    known = "".join(f"  \\orcode{{{letter}}}{{{ord(letter):04X}}}\n" for letter in letters)
    return f"{_PREAMBLE.replace('LETTERS', known)}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _together(paragraphs: Iterable[str]) -> str:
    inside = "\n\n".join(paragraphs)
    start = r"\medskip\begin{minipage}{\linewidth}\raggedright\parskip=4pt"
    return f"{start}\n{inside}\n\\end{{minipage}}"


def _question(number: int, problem: Problem) -> Iterator[str]:
    yield rf"\textbf{{{escape_tex(numbered(number, problem))}}}\quad {escape_tex(problem.text)}"
    yield "\\qquad\n".join(map(_table, problem.tables))
    yield rf"{{\small\textbf{{Convention:}} {escape_tex(problem.convention)}\par}}"


def _table(table: Figures) -> str:
    cells = zip(table.rows, table.cells, strict=True)
    rows = [["", *table.columns], *([name, *map(cell_text, row)] for name, row in cells)]
    widths = [max(map(len, column)) + 3 for column in zip(*rows, strict=True)]
    columns = ["l", *"c" * len(table.columns)]
    if sum(widths) > _WIDEST:  # long names must wrap
        shares = [width**0.5 / sum(other**0.5 for other in widths) for width in widths]
        wrapping = (
            r">{{\raggedright\arraybackslash\hspace{{0pt}}}}p{{\dimexpr{:.3f}\linewidth-7pt}}"
        )
        columns = list(map(wrapping.format, shares))

    def written(cell: str) -> str:
        return r"\mbox" * (len(cell) < 7) + f"{{{escape_tex(cell)}}}"  # or a minus sign breaks off

    lines = (" & ".join(map(written, row)) + r" \\ \hline" for row in rows)
    grid = _tabular(f"|{'|'.join(columns)}|", r"\hline", *lines)
    return _tabular("@{}l@{}", rf"{{\small {escape_tex(table.title)}}} \\", grid)


def _tabular(columns: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *lines, r"\end{tabular}"])
