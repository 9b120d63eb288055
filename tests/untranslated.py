"""Finding plain words on a page in the pseudo-language, other than names and what users wrote."""

import re
from functools import cache
from html.parser import HTMLParser

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.db import models

from chronicles.queries.settings import time_zones
from rulebook.character.sheet import slug_of
from rulebook.core.words import title
from rulebook.rulesets.catalogue import Term
from rulebook.rulesets.remarks import PLAIN_WORD
from rulebook.rulesets.rules import RULESETS, load

SAME_EVERYWHERE = "Seneschal Discord Chrome SQLite XP UTC CET CEST PDF CSV JSON XLSX Pseudo"
# Those that a reader sees or hears, or that a script shows her.
READ_ALOUD = re.compile(r"title|alt|placeholder|label|aria-label|data-.*")
NOT_PROSE = ("script", "style", "code", "textarea")
ADDRESSES = re.compile(r"\S*[/@_]\S*|\S+\.[a-z]{2,}\S*|\w*\d\w*")
PLAIN_RUN = re.compile(r"\b[a-zA-Z]+\b(?:\W+[a-zA-Z]+\b)*")
NAMING = {"name", "bane", "compulsion", "category", "levels"}  # fields of a listing
LONGEST_NAME = 30  # words


class Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.left_out = ""  # the tag whose end is awaited
        self.feed(re.sub("</?mark>", "", html))  # a search marks a part of what somebody wrote

    def handle_starttag(self, tag, attributes):
        if not self.left_out and (tag in NOT_PROSE or ("lang", "en") in attributes):
            self.left_out = tag
        for name, value in attributes:
            is_for_scripts = name.startswith("data-") and not re.match(
                "[A-Z][a-z]+[ .…]", value or ""
            )
            if value and READ_ALOUD.fullmatch(name) and not (is_for_scripts or self.left_out):
                self.found.append(value)

    def handle_endtag(self, tag):
        if tag == self.left_out:
            self.left_out = ""

    def handle_data(self, text):
        if not self.left_out:
            self.found.append(text)


def _runs(text):
    return [tuple(re.findall("[a-zA-Z]+", x)) for x in PLAIN_RUN.findall(ADDRESSES.sub("é", text))]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, File):
        value.seek(0)
        yield from (value.name, *re.split("[,\\n]", value.read().decode(errors="ignore")))
    elif isinstance(value, dict):
        yield from _strings([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)


@cache
def _games_names():
    """They stay as the club's book has them."""
    names = [*SAME_EVERYWHERE.split(), *(name for _code, name in settings.LANGUAGES)]
    names += [zone.replace("_", " ") for zone in time_zones()]
    for rules in map(load, RULESETS):
        names += [rules.ruleset.name, *map(title, rules.pool_traits)]
        for entry in rules.entries:
            if not isinstance(entry, Term):
                names += _strings(list(entry.model_dump(include=NAMING).values()))
        for trait in rules.traits.values():
            lines = (*trait.grants, *trait.prerequisites, *trait.excludes)
            names += [line for line in lines if not PLAIN_WORD.search(line)]
        for creature in rules.creatures.values():
            names += [creature.name, creature.fuel or "", creature.potency or ""]
    return {run for name in names for run in _runs(name)}


def _stored():
    for model in apps.get_models():
        kinds = models.CharField | models.TextField | models.JSONField
        fields = [x.name for x in model._meta.fields if isinstance(x, kinds) and not x.choices]
        if fields and not model.__module__.startswith("django."):
            yield from _strings(list(model._base_manager.values_list(*fields)))


class KnownNames:
    def __init__(self, sent):
        texts = {*_stored(), *_strings(list(sent))}
        texts |= {title(slug_of(x)) for x in texts if re.fullmatch("[a-z]+:[a-z-]+", x)}  # traits
        runs = {run for text in texts for run in _runs(text)}
        self.runs = _games_names() | runs
        self.runs |= {tuple(map(str.upper, run)) for run in self.runs}  # as in a heading on paper
        self.written = " | ".join(" ".join(run) for run in runs)  # a page may quote a part

    def _unknown(self, words):
        if len(words) > 1 and f" {' '.join(words)} " in f" {self.written} ":
            return ""
        unknown = []
        while words:
            sizes = range(min(len(words), LONGEST_NAME), 0, -1)
            size = next((n for n in sizes if words[:n] in self.runs), 0)
            if not size and len(words[0]) > 1:
                unknown.append(words[0])
            words = words[size or 1 :]
        return " ".join(unknown)

    def untranslated_in(self, html):
        """Each with the text that holds it."""
        runs = ((run, " ".join(text.split())) for text in Texts(html).found for run in _runs(text))
        return {unknown: text for run, text in runs if (unknown := self._unknown(run))}
