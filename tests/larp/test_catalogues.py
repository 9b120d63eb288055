"""The catalogues of other languages. `scripts/translate` brings them up to date."""

import re
from collections import Counter

import pytest
from django.template import Context, Template
from django.utils import translation

from scripts import catalogues
from tests.pseudo import KEPT

pytestmark = pytest.mark.sqlite_only
each_language = pytest.mark.parametrize("language", catalogues.languages())


def slots(text):
    """Named placeholders and tags may move. Those that have no name are filled in their order."""
    found = KEPT.findall(text)
    unnamed = [x for x in found if re.fullmatch(r"%[^(%]+|\{\}", x)]
    return Counter(found), unnamed, KEPT.sub("", text).count("%")


@each_language
def test_the_compiled_catalogue_matches_its_source(language):
    shipped = catalogues.source_of(language).with_suffix(".mo").read_bytes()
    assert shipped == catalogues.compiled(catalogues.read(language)), "Run scripts/translate."


@each_language
def test_a_translation_has_the_placeholders_and_tags_of_its_english(language):
    wrong = [
        (message.id, text)
        for message in catalogues.read(language)
        for text in catalogues.forms(message.string)
        if message.id and text and slots(text) not in map(slots, catalogues.forms(message.id))
    ]
    assert wrong == []


@each_language
def test_no_translation_can_break_out_of_the_html_that_holds_it(language):
    """Templates do not escape their own words, and many of those are in attributes."""
    wrong = [
        text
        for message in catalogues.read(language)
        for text in catalogues.forms(message.string)
        if message.id and set('"<>') & set(text) - set("".join(catalogues.forms(message.id)))
    ]
    assert wrong == []


@each_language
def test_a_template_writes_numbers_as_forms_and_svg_need_them(language):
    with translation.override(language):
        assert Template("{{ n }}").render(Context({"n": 12345.5})) == "12345.5"


def test_portuguese_lacks_no_message():
    catalogue = catalogues.updated("pt-br", catalogues.marked())
    missing = [x.id for x in catalogues.untranslated(catalogue)]
    assert missing == [], "Run scripts/translate, translate these, and run it again."
