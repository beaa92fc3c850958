"""Building HTML. Any plain string is escaped, so users' text can only ever be text."""

from collections.abc import Iterable
from functools import cache
from html import escape
from typing import TypeAlias


class Html(str):
    """Text that is already markup."""

    __slots__ = ()


Content: TypeAlias = "str | bool | Iterable[Content] | None"
_EMPTY = frozenset(("input", "br", "meta", "img"))


def tag(element: str, /, *content: Content, **attributes: object) -> Html:
    """`tag("p.note", "Hi", data_x=1)`. A True attribute is bare; None or False leaves it out."""
    name, start = _opening(element)
    for key, value in attributes.items():
        if value is True:
            start += _attribute(key)
        elif value is not None and value is not False:
            text = value if isinstance(value, int) else escape(str(value))
            start += f'{_attribute(key)}="{text}"'
    return Html(f"{start}>" if name in _EMPTY else f"{start}>{_text(content)}</{name}>")


@cache
def _attribute(key: str) -> str:
    return " " + key.replace("_", "-")


@cache
def _opening(element: str) -> tuple[str, str]:
    name, *classes = filter(None, element.split("."))
    return name, f'<{name} class="{" ".join(classes)}"' if classes else f"<{name}"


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
