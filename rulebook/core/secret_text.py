"""What stands between [ST] and [/ST] is kept from players: Grapevine's habit, in any file."""

import re

INVISIBLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")


class SecretText:
    def __init__(self, start: str = "", end: str = "") -> None:
        """A game file may name marks of its own, which then count as well."""
        start = start.strip()[:40]
        end = end.strip()[:40]
        opening = "|".join([r"\[ ?st ?\]", *([re.escape(start)] if start else [])])
        closing = "|".join([r"\[ ?/ ?st ?\]", *([re.escape(end)] if end else [])])
        self.marks = re.compile(f"({opening})|{closing}", re.IGNORECASE)

    def public(self, text: str) -> str:
        """A mark with no partner hides all up to the field's end, or back to the mark before."""
        kept = []
        depth = 0
        start = 0
        text = INVISIBLE.sub("", text)
        for mark in self.marks.finditer(text):
            if mark[1] and not depth:
                kept.append(text[start : mark.start()])
            depth = max(depth + (1 if mark[1] else -1), 0)
            start = mark.end()
        return " ".join(part.strip() for part in (*kept, "" if depth else text[start:])).strip()

    def has(self, text: str) -> bool:
        return bool(self.marks.search(INVISIBLE.sub("", text)))


MARKS = SecretText()
