"""Taking what stands between [ST] and [/ST] out of another program's XML or JSON."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from django.utils.text import capfirst

from exchange.reading.cells import tidy
from exchange.reading.markup import in_words, label_for
from rulebook.core.secret_text import MARKS, SecretText

SECTION = re.compile(r"(?i)<(/?)section\b[^<>]*>")
SECRET_CLASS = re.compile(r"""(?i)\bclass\s*=\s*["']?[^"'>]*\bsecret\b""")


def take_secrets(marks: SecretText, element: Element, where: str = "") -> list[str]:
    """Takes the secrets out of an element. Returns each field that held one, as it was."""
    found = []
    for name, text in element.attrib.items():
        if marks.has(text):
            found.append(f"{where}{capfirst(name)}: {tidy(text)}")
            element.set(name, marks.public(text))
    inside = list(element)
    del element[:]
    for child in inside:
        name = child.get("name", "")
        if marks.has(name) and not marks.public(name):  # its dots and notes would give it away
            whole = (", ".join(x.attrib.values()) for x in child.iter())
            found.append(where + tidy("; ".join([*whole, *child.itertext()])).strip("; "))
        else:
            label = marks.public(name) or child.get("date") or capfirst(child.tag)
            found += take_secrets(marks, child, f"{where}{tidy(label)[:80]} · ")
            element.append(child)
    return found


def _with_marks(html: str) -> str:
    """Foundry's secret sections, between the marks that any file may use."""
    opened: list[bool] = []

    def mark(tag: re.Match[str]) -> str:
        if tag[1]:
            return "[/ST]" if opened and opened.pop() else tag[0]
        opened.append(bool(SECRET_CLASS.search(tag[0])))
        return "[ST]" if opened[-1] else tag[0]

    return SECTION.sub(mark, html)


def without_secrets(value: Any, secrets: list[str], where: str = "") -> Any:
    """Another program's JSON, as a player may read it. Fills in each field that held a secret."""
    if isinstance(value, str):
        if not MARKS.has(marked := _with_marks(value)):
            return value
        secrets.append(f"{where}: {in_words(marked)}")
        return MARKS.public(marked)
    if isinstance(value, list):
        kept = []
        for item in value:
            name = str(item.get("name", "")) if isinstance(item, dict) else ""
            if MARKS.has(name) and not MARKS.public(name):  # its dots would give it away
                secrets.append(f"{where}: {in_words(item)}")
            else:
                kept.append(without_secrets(item, secrets, tidy(MARKS.public(name))[:80] or where))
        return kept
    if isinstance(value, dict):
        return {
            name: without_secrets(inner, secrets, _inside(where, name))
            for name, inner in value.items()
        }
    return value


def _inside(where: str, name: str) -> str:
    if name in ("system", "data", "headers", "value"):
        return where
    return " · ".join(filter(None, (where[:200], label_for(name))))
