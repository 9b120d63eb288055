"""A pseudo-language: “Save” is “Šááṽéé”. Any plain letter on its pages was never translated."""

import re
import string
from functools import cache

import pytest
from django.utils.translation import trans_real

from scripts import catalogues

CODE = "nl"  # Django must know it. No catalogue of ours has this code
ASKS = {"Accept-Language": CODE}
LETTERS = "áƀçðéƒĝĥíĵķĺɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĹṀÑÓÞǪŔŠŢÚṼŴẊÝŽ"
ACCENTS = str.maketrans(string.ascii_letters, LETTERS)
PLACEHOLDER = r"%(?:\(\w+\))?[-+.\d]*[a-z%]|\{\w*\}"
KEPT = re.compile(rf"({PLACEHOLDER}|<[^>]*>|&\w+;)")


def pseudo(text):
    """About a third longer, as many languages are."""
    if re.fullmatch(r"[DljMFYHiTe, :]{5,}", text):  # the format of a date
        return text
    parts = KEPT.split(text)
    parts[::2] = [re.sub("[aeiou]", r"\g<0>\g<0>", x).translate(ACCENTS) for x in parts[::2]]
    return "".join(parts)


def is_pseudo(text):
    return bool(re.search("áá|éé|íí|óó|úú", text))


@cache
def _marked():
    return {
        f"{x.context}\x04{text}" if x.context else text
        for x in catalogues.marked()
        for text in catalogues.forms(x.id)
    }


class Pseudo(trans_real.DjangoTranslation):
    """It knows only what a translator is given, and what Django has translated itself."""

    def _knows(self, message):
        return message in _marked() or message in self._catalog or (message, 0) in self._catalog

    def gettext(self, message):
        return pseudo(message.rpartition("\x04")[2]) if self._knows(message) else message

    def ngettext(self, singular, plural, count):
        message = singular if count == 1 else plural
        return pseudo(message.rpartition("\x04")[2]) if self._knows(singular) else message


@pytest.fixture
def pseudo_language(settings):
    settings.LANGUAGES = [*settings.LANGUAGES, (CODE, "Pseudo")]
    trans_real._translations[CODE] = Pseudo(CODE)
    yield
    del trans_real._translations[CODE]
