"""Turns the Markdown of docs/ into pages. The same files are read on GitHub."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings
from django.templatetags.static import static
from django.utils.safestring import SafeString, mark_safe

if TYPE_CHECKING:
    from markdown_it.token import Token

FOR_EVERYBODY = (
    "first-game",
    "players",
    "game-night",
    "downtime",
    "club",
    "safety",
    "files",
    "hosting",
    "rules-of-learning",
    "rules-in-play",
    "words",
)
FOR_PROGRAMMERS = ("api", "architecture", "performance")
NAMES = FOR_EVERYBODY + FOR_PROGRAMMERS


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Chapter:
    name: str
    headings: list[Heading]
    html: SafeString

    @property
    def title(self) -> str:
        return self.headings[0].text

    @property
    def sections(self) -> list[Heading]:
        return [x for x in self.headings if x.level == 2]


def _anchor(text: str) -> str:
    """As GitHub makes it, so that one link works in both places."""
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def _relink(inline: list["Token"]) -> None:
    """Points links and pictures at where the site serves them."""
    in_dead_link = False
    for token in inline:
        if token.type == "image":
            token.attrSet("src", static(f"manual/{token.attrs['src']}"))
        elif token.type == "link_open":
            target = urlsplit(str(token.attrs["href"]))
            # The site has only docs/, so a link that leaves it stays as plain words.
            in_dead_link = target.path.startswith("../")
            token.hidden = in_dead_link
            if target.path.endswith(".md") and not target.scheme:
                path = f"../{target.path.removesuffix('.md')}/"
                token.attrSet("href", target._replace(path=path).geturl())
        elif token.type == "link_close":
            token.hidden = in_dead_link


@cache
def chapter(name: str) -> Chapter:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = parser.parse((settings.ASSETS / "docs" / f"{name}.md").read_text(encoding="utf-8"))
    headings = []
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            heading = Heading(int(token.tag[1]), following.content, _anchor(following.content))
            token.attrSet("id", heading.anchor)
            headings.append(heading)
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # a keyboard can then scroll a wide one
        elif token.children:
            _relink(token.children)
    return Chapter(name, headings, mark_safe(parser.renderer.render(tokens, parser.options, {})))
