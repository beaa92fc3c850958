"""Building HTML. Any plain string is escaped, so users' text can only ever be text."""

from collections.abc import Hashable, Iterable
from functools import lru_cache
from html import escape
from typing import TypeAlias


class Html(str):
    """Text that is already markup."""

    __slots__ = ()


Content: TypeAlias = "str | bool | Iterable[Content] | None"
_EMPTY = frozenset(("input", "br", "meta", "img"))


def tag(element: str, /, *content: Content, **attributes: Hashable) -> Html:
    """`tag("p.note", "Hi", data_x=1)`. A True attribute is bare; None or False leaves it out."""
    start, end = _ends(element, **attributes)
    return Html(f"{start}{_text(content)}{end}")


@lru_cache(maxsize=8192, typed=True)  # most of a page's tags were on it before the edit too
def _ends(element: str, /, **attributes: Hashable) -> tuple[str, str]:
    name, *classes = filter(None, element.split("."))
    start = f'<{name} class="{" ".join(classes)}"' if classes else f"<{name}"
    for key, value in attributes.items():
        if value is not None and value is not False:
            start += (
                " " + key.replace("_", "-") + ("" if value is True else f'="{escape(str(value))}"')
            )
    return f"{start}>", "" if name in _EMPTY else f"</{name}>"


forget = _ends.cache_clear  # attributes hold names from uploads, which must not outlast them


def _text(content: Iterable[Content]) -> str:
    parts: list[str] = []
    for part in content:
        if type(part) is Html:
            parts.append(part)
        elif isinstance(part, str):
            parts.append(escape(part, quote=False))
        elif part and part is not True:
            parts.append(_text(part))
    return "".join(parts)
