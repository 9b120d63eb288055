"""Rated traits as people type them, in a sheet's form or a spreadsheet's cell: “Haven 2”."""

import re
from collections.abc import Callable, Iterable, Iterator

FULL = "●•⬤⚫◉∙·■◆★"
HOLLOW = "○◦◯⚪□◇☆"
USUAL_DOTS = 5
DOTS = rf"(?P<dots>[{FULL}*]+)[{HOLLOW}]*"
RATED = re.compile(
    rf"(?:(?:[ :=]|(?=[(\[]))(?P<mark>[x×]?[(\[]|[x×])?(?P<number>[0-9]{{1,2}})(?:/5)?"
    rf"(?P<unit> ?(?:dots?|pts?|points?))?|[(\[]?{DOTS})[)\]]?†?\.?"
    rf"(?P<remark> \([^()]*[^()0-9][^()]*\)|(?<=[ (][1-5]|.[{FULL}{HOLLOW})])(?::| [-–]) \D.*)?$",
    re.IGNORECASE,
)
DOTS_FIRST = re.compile(
    rf"(?:(?P<number>[1-5])(?:[x×]| dots?(?: of| in)?) |{DOTS}(?<![*•·]) ?)(.+)"
)
ROMAN = ["I", "II", "III", "IV", "V"]
OTHERWISE = re.compile(rf"([^:]+?) (?:\(?[-−+]([1-5])\)?|({'|'.join(ROMAN)}))")  # “Enemy -2”
QUOTED = re.compile(r"[“\"](.+)[”\"] ([0-9]{1,2})")
LINE = re.compile(r"(?:“[^”\n]{0,80}”|\([^()\n]{0,80}\)|[^;\n|])+")
# What may part two traits on one line. Inside brackets nothing does.
GAP = re.compile(
    rf"( ?[,/&+] ?| and |(?<= [1-5]|.[{FULL}{HOLLOW}]) (?=[A-Z]))(?=[^\W\d])(?![^()]{{0,80}}\))"
)
LABEL = re.compile(r"(?::|,| [-–]) ?\S")


def rated(text: str) -> tuple[str, int | None]:
    """“Haven 2” and “Haven ●●” are Haven with two dots, and “Haven 2 (Crypt)” is Haven (Crypt)."""
    if found := _rating(text):
        name = text[: found.start()].rstrip(" :=-–,").lstrip(" :") + (found["remark"] or "")
    elif found := DOTS_FIRST.fullmatch(text):
        name = found[3]
    elif found := OTHERWISE.fullmatch(text):
        return found[1], int(found[2] or ROMAN.index(found[3]) + 1)
    else:
        return text, None
    return name, int(found["number"] or len(found["dots"]))


def _rating(text: str) -> re.Match[str] | None:
    found = RATED.search(text, max(len(text) - 120, 0))
    # The bracket that ends “Contacts (Precinct 9)” closes a label, and not a rating.
    return (
        found
        if found and text[: found.start()].count("(") <= text[: found.start()].count(")")
        else None
    )


def _named(item: str, kind: str, usual: Callable[[str], int]) -> tuple[str, int]:
    """A bare figure is part of the name where it cannot well be dots: “Contacts: Precinct 9”."""
    if quoted := QUOTED.fullmatch(item):
        return quoted[1], int(quoted[2])
    (name, dots) = rated(item)
    found = _rating(item)
    if kind == "specialty" and not found and OTHERWISE.fullmatch(item):
        return item, 1
    if dots and found and found["number"] and not (found["mark"] or found["unit"]):
        labelled = LABEL.search(item[: found.start()])
        if dots > 1 if kind == "specialty" else dots > USUAL_DOTS and labelled:
            return item, 1
    return name, usual(name) if dots is None else dots


def _parts(first: str, gap: str, second: str, alone: bool) -> bool:
    """Whether these are two traits. `alone` is a list that only commas can part."""
    if gap == " ":
        return ":" not in first and bool(_rating(first) and _rating(second))
    if _rating(first):
        return True
    goes_on = (":" in first and ":" not in second) or (first[:1].isupper() and second[0].islower())
    return alone and "," in gap and not goes_on


def _items(line: str, alone: bool) -> Iterator[str]:
    item, *rest = [line] if QUOTED.fullmatch(line) else GAP.split(line)
    for gap, piece in zip(rest[::2], rest[1::2], strict=True):
        # Anything longer is no name, and must not be searched again for every comma in it.
        if piece and (len(item) > 200 or _parts(item, gap, piece, alone)):
            yield item
            item = piece
        else:
            item += gap + piece
    yield item


def read_traits(
    text: str, kind: str, usual: Callable[[str], int] = lambda name: 1
) -> list[tuple[str, int]]:
    """Merits, Backgrounds and the like, with their dots. `usual` gives those of a bare name."""
    lines = [" ".join(line.split()).strip(" ,") for line in LINE.findall(text)]
    lines = [re.sub(r"^[-*•·] (?=\w)", "", line) for line in lines if line]  # a list's bullets
    alone = len(lines) == 1 and not text.endswith(";")
    return [_named(item, kind, usual) for line in lines for item in _items(line, alone)]


def write_traits(traits: Iterable[tuple[str, int]], kind: str) -> list[str]:
    """Lines that read back as they were. A name that could be misread goes in quotation marks."""
    lines = []
    for name, dots in sorted(traits):
        ways = [f"{name} {dots}"]
        if kind == "specialty":
            ways.insert(0, name)
        safe = (way for way in ways if read_traits(way, kind) == [(name, dots)])
        lines.append(next(safe, f"“{name}” {dots}"))
    return lines
