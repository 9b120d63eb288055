"""Cameo silhouettes, drawn by the seeded dice, so that the demo ships no photographs."""

import io
from random import Random

from PIL import Image, ImageDraw

GROUNDS = ("#5a1620", "#1f3340", "#2d3a2a", "#40304a", "#4a3a22")
BONE = "#ddd3c3"


def cameo(dice: Random) -> bytes:
    picture = Image.new("RGB", (960, 1200), dice.choice(GROUNDS))
    pen = ImageDraw.Draw(picture)
    face = dice.randint(160, 195)
    shoulders = dice.randint(330, 430)
    pen.ellipse((480 - face - 35, 200, 480 + face + 35, dice.randint(560, 900)), "#141112")
    pen.rectangle((410, 640, 550, 920), BONE)
    pen.ellipse((480 - face, 270, 480 + face, 740), BONE)
    pen.chord((480 - face - 12, 235, 480 + face + 12, 640), dice.randint(150, 190), 350, "#141112")
    pen.ellipse((480 - shoulders, 830, 480 + shoulders, 1600), "#141112")
    pen.polygon(((410, 820), (550, 820), (480, dice.randint(930, 1080))), BONE)
    picture.save(out := io.BytesIO(), "JPEG")
    return out.getvalue()
