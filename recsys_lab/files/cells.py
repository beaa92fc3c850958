"""What one cell of a table means."""

import re
import unicodedata
from collections import Counter
from math import nan
from os.path import commonprefix

from recsys_core.ratings import LARGEST_RATING

MISSING_CODES = 98, 99, 999  # what surveys put for "not rated"
_BLANKS = {"", "?", "-", "–", "—", "--", ".", "na", "n/a", "#n/a", "nan", "null", "none"}
_COMMON = {spelling: n / 2 for n in range(21) for spelling in (f"{n / 2:g}", str(n / 2))}
# 1,234 is left out: it could be a decimal or thousands.
_NUMBER = r"(?![+-]?[1-9]\d{0,2},\d{3}$)([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d\d?)?)"
_UNIT = r"stars?|points?|[★⭐%]|(?:/|out of) ?(?:5|10|100)(?: stars)?"
_RATING = re.compile(rf"{_NUMBER} ?(?:{_UNIT}|[-–—:=.()] ?[^\W\d]\D*)?|\D+ \({_NUMBER}\)")
_NO_OPINION = re.compile(r"seen|saw|watch|heard|know|sure|opinion|n/a|applic|rated|tried|\bread")
_CONTROLS = re.compile("[\x00-\x1f\x7f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")

# What a heading is about, in lower case and without spaces or what is in brackets.
_USER = "user|customer|reviewer|student|person|member|reader|rater|viewer|watcher|critic|visitor"
_USER += "|listener|respondent|participant|utilisateur|benutzer|nutzer|usuario|nom|nombre"
_ITEM = "item|movie|film|product|book|isbn|asin|anime|song|track|artist|album|(board|video)?game"
_ITEM += "|(tv)?(show|series?)|podcast|restaurant|dish|destination|business"
_ITEM += "|t[ií]t(re|el|[ou]lo)|pel[ií]cula|filme|libro|livre|buch|фильм|电影|映画|영화"
TOTAL = r"((grand ?)?totals?|sum|average|mean|avg|median)( ?(rating|score|points))?"
_TOPICS = {
    "extra": f"{TOTAL}|timestamp",
    "user": f"({_USER})s?(id|key|no|nr|number|(full)?name|{_ITEM})?s?|uid|who|level0"
    "|(.*your)?(full|first|nick|vor)?name|.*(姓名|名前|이름|имя)",
    "item": f"({_ITEM})s?(id|key|name|title|{_USER})?s?|iid|title|level1",
    "counts": ".*count|(num|numberof|total)?(play|click|view|listen|purchase|visit)s|quantity"
    "|playtime.*|(hours|minutes|times)(played|watched|viewed|listened|spent|read|bought)?",
    "rating": r".*(?<!you)ratings?(\d*|value)|score|(howmany)?stars?|value|rate|grade|overall|note"
    "|bewertung|weight",
    "id": "(row|record|response|roll)?(id|no|nr|number|index)|unnamed0",
    "about": "(.*your)?(age|year|yearofstudy|gender|sex|gro?upp?[eo]?|class|rank|price|zip|phone)"
    "|notes|genres?|.*section|labgroup|team|table|cohort|attempt|e?mail(address)?"
    "|how(old|many|often).*|.*(comments?|feedback|semester|per(day|week|month))"
    "|jahr|année|a[ñn]n?o|курс|年级|学年|학년",
}
_TOPIC = re.compile("|".join(f"(?P<{topic}>{words})" for topic, words in _TOPICS.items()))


def topic_of(heading: str) -> str:
    found = _TOPIC.fullmatch(re.sub(r"\(.*|[\W_]", "", heading[:200].lower()))
    return str(found.lastgroup) if found else ""


def is_blank(cell: str) -> bool:
    return cell.strip().lower() in _BLANKS


def rating_in(cell: str) -> float | None:
    """4 for "4", "4 - Good" or "4 stars", NaN for "not rated", and None for anything else."""
    if cell in _COMMON:
        return _COMMON[cell]
    plain = unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-")
    if is_blank(plain):
        return nan
    if re.fullmatch("[★⭐]+☆*", stars := plain.replace("\ufe0f", "")):
        return len(stars.rstrip("☆"))
    found = len(plain) < 200 and not _NO_OPINION.search(plain) and _RATING.fullmatch(plain)
    number = float((found[1] or found[2]).replace(",", ".")) if found else nan
    return number if abs(number) <= LARGEST_RATING else None


def clean_name(cell: str) -> str:
    """A name as typed, without stray spaces or the control codes that would garble a line."""
    name = _CONTROLS.sub(" ", unicodedata.normalize("NFC", cell)).strip()
    return name[1:] if re.match(r"'[=+\-@]", name) else name  # the guard that exports add


def distinct(names: list[str]) -> list[str]:
    """Repeated names stay separate: the second Ana becomes "Ana (2)"."""
    taken, copies, result = set(names), Counter[str](), []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name} ({copies[name]})" in taken:
            copies[name] += 1
        result.append(name if copies[name] == 1 else f"{name} ({copies[name]})")
    return result


def without_question(headings: list[str]) -> list[str]:
    """The items of "How good is it? [Up]" and "How good is it? [Heat]" are Up and Heat."""
    start, end = commonprefix(headings), commonprefix([one[::-1] for one in headings])[::-1]  # noqa: RUF071
    lead = re.findall(r".*\[|.*[:?._–-] *|.* |", start)[0]
    trail = (re.findall(r"[]?].*", end) or re.findall(r" .*|$", end))[0]
    short = [one[len(lead) : len(one) - len(trail)].strip(' "“”') for one in headings]
    shared = lead + trail
    asks = re.search(r"(?i)[\[?]|\b(rate|rating|how (much|would|do|did))", shared)
    sentence = " " in shared and shared.endswith(".")  # Microsoft Forms has "Question.Item"
    return short if (asks or sentence) and all(short) and not "".join(short).isdigit() else headings


def listed(names: list[str], longest: int = 40) -> str:
    return ", ".join(name[:longest] for name in names[:12]) + ", …" * (len(names) > 12)
