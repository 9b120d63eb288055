"""Attention as a drawing: characters round an ellipse, with arrows between them."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.text import Truncator

from conflicts.models import Attention

# of the picture, and of one character's circle
WIDTH = 340
RADIUS = 17
MAX_DRAWN = 16  # past this, only the list can be read


@dataclass(frozen=True)
class Node:
    x: int
    y: int
    initials: str
    label: str
    label_y: int


@dataclass(frozen=True)
class Picture:
    height: int
    nodes: list[Node]
    arrows: list[tuple[str, str]]  # kind and path

    @property
    def kinds(self) -> list[str]:
        return sorted({kind for kind, _path in self.arrows})


def _path(start: Node, end: Node, bend: int) -> str:
    a = complex(start.x, start.y)
    b = complex(end.x, end.y)
    control = (a + b) / 2 + (b - a) / abs(b - a) * 1j * bend
    a, b = (x + (control - x) / abs(control - x) * (RADIUS + 4) for x in (a, b))
    return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(
        *(part for point in (a, control, b) for part in (point.real, point.imag))
    )


def draw(attention: Iterable[Attention]) -> Picture | None:
    held = [x for x in attention if not x.asked_of_id]
    names = {party.pk: party.name for x in held for party in (x.character, x.on)}
    if not 0 < len(names) <= MAX_DRAWN:
        return None
    height = 110 if len(names) == 2 else 170 + 16 * len(names)
    nodes = {}
    for place, (pk, name) in enumerate(names.items()):
        angle = math.pi + math.tau * place / len(names)
        x = round(WIDTH / 2 + (WIDTH / 2 - 48) * math.cos(angle))
        y = round(height / 2 + (height / 2 - 40) * math.sin(angle))
        initials = "".join(word[0] for word in name.split()[:2])
        label_y = y - RADIUS - 7 if y < height / 2 - 1 else y + RADIUS + 16
        nodes[pk] = Node(x, y, initials, Truncator(name).chars(14), label_y)

    arrows = []
    drawn = Counter[Any]()
    for link in held:
        drawn[pair := (link.character_id, link.on_id)] += 1
        arrows.append((link.kind, _path(nodes[pair[0]], nodes[pair[1]], 30 * drawn[pair] - 12)))
    return Picture(height, list(nodes.values()), arrows)
