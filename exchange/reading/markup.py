"""Other programs' JSON and HTML as plain text."""

import re
from html import unescape

from django.utils.text import camel_case_to_spaces, capfirst

AS_TEXT = [
    (r"@\w+\[[^\[\]]*\]\{([^{}]*)\}", r"\1"),  # Foundry's links keep their label
    (r"(?i)(</p>\s*)?</li>\s*", ""),
    (r"(?i)<li\b[^<>]*>\s*(<p\b[^<>]*>)?", "\n• "),
    (r"(?i)</?(p|div|ul|ol|h\d|blockquote|table)\b[^<>]*>", "\n\n"),
    (r"(?i)<br\b[^<>]*>|</tr>", "\n"),
    (r"(?i)</t[dh]>", " "),
    (r"</?[A-Za-z][^<>]*>", ""),
    (r"\n\s*\n", "\n\n"),
]


def label_for(name: str) -> str:
    return capfirst(camel_case_to_spaces(name[:200]))


def in_words(value: object) -> str:
    """Without its empty parts. Paragraphs and lists stay as they were."""
    if isinstance(value, dict):
        parts = {name: text for name, inner in value.items() if (text := in_words(inner))}
        return ", ".join(x if k == "value" else f"{label_for(k)} {x}" for k, x in parts.items())
    if isinstance(value, list):
        return "; ".join(filter(None, map(in_words, value)))
    text = str(value or "")
    for markup, plain in AS_TEXT:
        text = re.sub(markup, plain, text)
    return unescape(text).strip()
