"""The text and shapes of every document. Lengths are millimetres, and type sizes points."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import segno
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from fpdf import FPDF
from PIL import Image

FONTS = Path(__file__).parent / "fonts"
INK = (25, 20, 21)
BLOOD = (140, 20, 34)
GREY = (95, 86, 82)
FAINT = (190, 183, 178)
MARGIN = 15
DOT = 2.8
MIN_SIZE = 6.5  # anything smaller cannot be read in a dark room
SYMBOLS = "sans"  # the face that has the dots, arrows and other symbols
# These are slow to load, so each waits until a letter needs it.
WHOLE = "sans-whole"
EAST_ASIAN = "east-asian"
WHOLE_SCALE = 0.8  # its letters are larger than the serif's at the same size
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
Colour = tuple[int, int, int]


@dataclass(frozen=True)
class Type:
    face: str
    size: float
    colour: Colour = INK

    @property
    def leading(self) -> float:
        return self.size * (0.42 if self.face == "serif" else 0.46)


TITLE = Type("serif", 26)
HEADING = Type("serif", 14, BLOOD)
NAME = Type("serif", 12)
BODY = Type("serif", 10.5)
PLAIN = Type("sans", 8)
SMALL = Type("sans", 6.5, GREY)


class PdfWriter(FPDF):
    """Sets text a line at a time, since the library's tables refuse a row taller than a page."""

    def __init__(self, paper: str, title: str, chronicle: str) -> None:
        super().__init__(format=paper)
        self.set_title(title)
        self.set_creator("Seneschal")
        self.set_auto_page_break(False)
        self.own: dict[str, dict[str, int]] = {}  # for each face, its letters' widths
        self.widths: dict[str, dict[str, int]] = {"serif": {}, "sans": {}}  # with those it borrows
        for face in self.widths:
            self._load(face)
        self.lacks_letters = False  # on this page
        self.held: tuple[Colour, float] | None = None  # the pen
        self.inked: Colour | None = None
        self.chronicle = chronicle
        self.caption = title
        self.today = date_format(timezone.localdate(), _("j F Y"))
        self.left = MARGIN
        self.span = self.w - 2 * MARGIN
        self.bottom = self.h - MARGIN - 3
        self.framed = False
        self.warning = ""  # at the foot of every page

    # Text

    def _load(self, face: str) -> None:
        self.add_font(face, fname=FONTS / f"{face}.ttf")
        font: Any = self.fonts[face]
        self.own[face] = {chr(x): font.cw[x] for x in font.cmap}
        for name, known in self.widths.items():
            own = self.own.get(name, {})
            self.widths[name] = self.own[face] | known | own

    def _face_with(self, letter: str, wanted: str) -> str:
        return next(face for face in (wanted, *self.own) if letter in self.own[face])

    def _has(self, letter: str) -> bool:
        for face in (WHOLE, EAST_ASIAN):
            if letter not in self.widths[SYMBOLS] and face not in self.own:
                self._load(face)
        return letter in self.widths[SYMBOLS]

    def _spelled(self, letter: str) -> str:
        """One that no font has is spelled plainly, or else is a question mark."""
        category = unicodedata.category(letter)
        if letter in self.widths[SYMBOLS] and category != "Cf":
            return letter
        if category in ("Mn", "Me", "Cf"):  # an accent, or a mark with no shape
            return ""
        if self._has(letter):
            return letter
        plain = "".join(filter(self._has, unicodedata.normalize("NFKD", letter)))
        if not plain:
            self.lacks_letters = True
        return plain or "?"

    def printable(self, text: str, type: Type) -> str:
        words = unicodedata.normalize("NFC", re.sub(r"[^\S\xa0]+", " ", text).strip())
        return (
            words if words.isascii() and words.isprintable() else "".join(map(self._spelled, words))
        )

    def measure(self, text: str, type: Type) -> float:
        """Of `printable` text."""
        return float(sum(map(self.widths[type.face].__getitem__, text)) * type.size / 1000 / self.k)

    def fits(self, text: str, type: Type, width: float) -> bool:
        """On one line, if it is set a little smaller."""
        smallest = replace(type, size=max(type.size * 0.85, min(type.size, MIN_SIZE)))
        return self.measure(self.printable(text, type), smallest) <= width

    def wrap(self, text: str, type: Type, width: float) -> list[str]:
        lines = []
        for paragraph in text.splitlines():
            line = ""
            used = 0.0
            letters = self.printable(paragraph, type)
            if self.measure(letters, type) <= width:
                line = letters
                letters = ""
            for letter in letters:
                line = line + letter
                used = used + self.measure(letter, type)
                if used > width and len(line) > 1:
                    head, space, tail = line.rpartition(" ")
                    head, line = (head, tail) if space else (line[:-1], letter)
                    lines.append(head)
                    used = self.measure(line, type)
            lines.append(line)
        return lines

    def put(
        self, x: float, y: float, text: str, type: Type, width: float, align: float = 0
    ) -> float:
        """One line on the baseline `y`. Returns its length.

        If it would not fit, it is set a little smaller, and then cut short.
        """
        if not (text := self.printable(text, type)):
            return 0
        if (length := self.measure(text, type)) > width:
            size = max(type.size * width / length, type.size * 0.7, min(type.size, MIN_SIZE))
            type = replace(type, size=size)
            if self.measure(text, type) > width + 0.01:
                ends = accumulate(self.measure(letter, type) for letter in text)
                room = width - self.measure("…", type)
                text = text[: sum(end <= room for end in ends)].rstrip() + "…"
            length = self.measure(text, type)
        x += (width - length) * align
        self.ink(type.colour)
        if RIGHT_TO_LEFT.search(text):
            self._put_joined(x, y, text, type, length)
            return length
        for face, letters in groupby(text, lambda letter: self._face_with(letter, type.face)):
            self.set_font(face, size=type.size)
            self.text(x, y, run := "".join(letters))
            x += self.measure(run, type)
        return length

    def _put_joined(self, x: float, y: float, text: str, type: Type, width: float) -> None:
        """Arabic or Hebrew. Only the library's cells put letters in order and join them."""
        self.set_font(WHOLE, size=max(type.size * WHOLE_SCALE, min(type.size, MIN_SIZE)))
        self.set_fallback_fonts(list(self.own))
        self.set_text_shaping(True)
        self.set_stretching(min(100, 100 * width / self.get_string_width(text)))
        place = (self.x, self.y)
        self.set_xy(x - self.c_margin, y - 0.8 * self.font_size)  # a cell goes by its top
        self.cell(text=text)
        self.x, self.y = place
        self.set_stretching(100)
        self.set_text_shaping(False)

    def headline(self, x: float, y: float, text: str, type: Type, width: float) -> None:
        """A name. One that is too long for its line gets two smaller ones in the same room."""
        if self.measure(self.printable(text, type), type) * 0.7 <= width:
            self.put(x, y, text, type, width)
        else:
            half = replace(type, size=max(type.size / 2, 8))
            self.block(x, y + 0.8 - 2 * half.leading, text, half, width, 2)

    def block(self, x: float, y: float, text: str, type: Type, width: float, most: int) -> float:
        """Up to `most` lines below `y`. Returns the last baseline."""
        lines = self.wrap(text, type, width)
        for number, line in enumerate(lines[:most], 1):
            y += type.leading
            is_cut = number == most < len(lines)
            self.put(x, y, f"{line}…" if is_cut else line, type, width)
        return y

    # Marks

    def ink(self, colour: Colour) -> None:
        """For text and filled shapes. While they agree, the library does not repeat the colour."""
        if self.inked != colour:
            self.inked = colour
            self.set_text_color(*colour)
            self.set_fill_color(*colour)

    def pen(self, colour: Colour, width: float = 0.2) -> None:
        if self.held != (colour, width):
            self.held = colour, width
            self.set_draw_color(*colour)
            self.set_line_width(width)

    def rule(self, x: float, y: float, width: float, colour: Colour = FAINT) -> None:
        self.pen(colour)
        self.line(x, y, x + width, y)

    def dots(self, right: float, y: float, rating: int, out_of: int = 5) -> float:
        """Ending at `right`. Returns where they begin."""
        count = max(rating, out_of)
        left = right - count * DOT
        # As text, since the library is slow to draw circles.
        self.ink(INK)
        self.set_font(SYMBOLS, size=8.5)
        self.set_char_spacing(0.52)  # points, which make each dot as wide as DOT
        self.text(left + 0.39, y - 0.22, ("●" * rating).ljust(count, "○"))
        self.set_char_spacing(0)
        return left

    def boxes(self, x: float, y: float, count: int, width: float) -> float:
        """Returns their height."""
        self.pen(INK)
        across = 10 if count <= 30 else 15
        step = width / across
        for index in range(count):
            row, column = divmod(index, across)
            self.rect(x + column * step, y + row * step, step * 0.75, step * 0.75)
        return -(-count // across) * step

    def diamond(self, x: float, y: float, size: float = 1) -> None:
        self.ink(BLOOD)
        self.polygon([(x - size, y), (x, y - size), (x + size, y), (x, y + size)], style="F")

    def qr(self, x: float, y: float, size: float, url: str) -> None:
        # Our links are mostly random letters, so trying all eight masks gains little and is slow.
        rows = segno.make_qr(url, mask=2).matrix
        light = Image.frombytes("L", (len(rows),) * 2, b"".join(rows)).point(lambda x: not x, "1")
        # Enlarged, since some viewers blur the edges of an image's pixels.
        self.image(light.resize((len(rows) * 4,) * 2), x, y, size, size)

    # Pages

    def turn(self) -> None:
        self.add_page()
        self.y = MARGIN
        if self.framed:
            for inset, width in ((8, 0.6), (9.2, 0.15)):
                self.pen(BLOOD, width)
                self.rect(inset, inset, self.w - 2 * inset, self.h - 2 * inset)
            for x in (8.6, self.w - 8.6):
                for y in (8.6, self.h - 8.6):
                    self.diamond(x, y, 2.2)
        names = (Truncator(x).chars(50) for x in (self.caption, self.chronicle))
        foot = " · ".join((*names, self.today))
        self.put(self.left, self.h - 11.5, foot, SMALL, self.span, 0.5)
        self.put(self.left, self.h - 5, self.warning, Type("sans", 8, BLOOD), self.span, 0.5)

    def footer(self) -> None:
        """The library calls this as each page ends."""
        if self.lacks_letters:
            note = _("A “?” here may stand for a letter that Seneschal has no font for.")
            self.put(self.left, self.h - 14.5, note, SMALL, self.span, 0.5)
            self.lacks_letters = False
            self.inked = None  # the library goes back to the colour that it had before

    def need(self, height: float) -> None:
        if self.y + height > self.bottom:
            self.turn()

    def heading(self, text: str, with_next: float = 12) -> None:
        self.need(9 + with_next)
        self.y += 6.5
        gap = self.put(self.left, self.y, text, HEADING, self.span, 0.5) / 2 + 4
        for side in (-1, 1):
            self.rule(self.w / 2 + side * gap, self.y - 1.3, side * (self.span / 2 - gap), BLOOD)
            self.diamond(self.w / 2 + side * gap, self.y - 1.3)
        self.y += 1.5

    def row(self, cells: Sequence[tuple[str, Type, float]], pad: float = 1.5) -> None:
        """Text, type and share of the width for each cell. A long row runs on to the next page."""
        wrapped = [self.wrap(text, type, share * self.span - 3) for text, type, share in cells]
        count = max(map(len, wrapped))
        leading = max(type.leading for _t, type, _s in cells)
        self.need(min(count, 6) * leading + pad)
        for index in range(count):
            self.need(leading)
            self.y = self.y + leading
            x = float(self.left)
            for lines, (_text, type, share) in zip(wrapped, cells, strict=True):
                if lines[index:]:
                    self.put(x, self.y, lines[index], type, share * self.span)
                x += share * self.span
        self.y += pad

    def ruled(self, shares: Sequence[float] = (), until: float = 0) -> None:
        """Lines to write on, to the foot of the page."""
        top = self.y
        while self.y + 8 <= (until or self.bottom):
            self.y += 8
            self.rule(self.left, self.y, self.span)
        for index in range(1, len(shares)):
            x = self.left + sum(shares[:index]) * self.span - 1.5
            self.line(x, top, x, self.y)

    def tiles(
        self, across: int, down: int, width: float, height: float
    ) -> Iterator[tuple[float, float]]:
        """The corner of one cut-out after another, over as many pages as are asked for."""
        left = (self.w - across * width) / 2
        top = (self.h - down * height) / 2 - 2
        while True:
            self.turn()
            for index in range(across * down):
                x = left + index % across * width
                y = top + index // across * height
                self.pen(FAINT, 0.1)
                self.rect(x, y, width, height)
                yield x, y
