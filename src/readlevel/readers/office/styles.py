"""What a style says about its text, as far as that decides whether it is prose."""

import re
from dataclasses import dataclass, fields

_CODE = re.compile(r"preformatted|source ?code|^code\b|\bcode$|code ?block|verbatim|^macro", re.I)
_NAVIGATION = re.compile(r"(?:toc|contents|index) ?(?:\d|heading)|table of figures", re.I)
_LONGEST_CHAIN = 20


@dataclass(slots=True)
class Look:
    """None leaves the matter to the style above."""

    is_hidden: bool | None = None
    is_raised: bool | None = None
    is_code: bool | None = None
    is_navigation: bool | None = None

    def over(self, other: "Look") -> "Look":
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return Look(*(theirs if ours is None else ours for ours, theirs in pairs))


@dataclass(slots=True)
class Style:
    look: Look
    parent: str | None = None

    def name(self, name: str) -> None:
        self.look.is_code = bool(_CODE.search(name)) or None
        self.look.is_navigation = bool(_NAVIGATION.fullmatch(name)) or None


class Styles:
    def __init__(self) -> None:
        self._styles: dict[str, Style] = {}
        self._looks: dict[str | None, Look] = {}

    def define(self, key: str) -> Style:
        style = self._styles[key] = Style(Look())
        self._looks.clear()
        return style

    def look(self, key: str | None) -> Look:
        """With what the style inherits."""
        if key not in self._looks:
            look, above = Look(), key
            for _ in range(_LONGEST_CHAIN):
                if (style := self._styles.get(above or "")) is None:
                    break
                look, above = look.over(style.look), style.parent
            self._looks[key] = look
        return self._looks[key]
