import re

import pytest

from rulebook.core import words
from rulebook.rulesets.catalogue import Gear
from rulebook.rulesets.rules import RULESETS, load, read_data, shipped_texts


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_entry_has_a_short_line_without_figures(ruleset):
    for entry in load(ruleset).entries:
        if isinstance(entry, Gear) and ruleset == "requiem":  # a rifle needs no explaining
            continue
        assert 0 < len(entry.summary.split()) <= 15, entry.key
        assert not re.search(r"[\d%\n]", entry.summary), entry.key


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_attribute_skill_and_named_condition_has_a_line(ruleset):
    rules = load(ruleset)
    keys = [f"attribute:{slug}" for slug in rules.ruleset.attribute_slugs]
    keys += [f"skill:{slug}" for slug in rules.ruleset.skill_slugs]
    keys += [f"condition:{slug}" for slug in rules.ruleset.conditions]
    keys += [*rules.ruleset.choices, *rules.ruleset.story, rules.ruleset.fuel, "potency"]
    assert [key for key in keys if not rules.summary_of(key)] == []


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_line_is_written_for_an_entry_that_does_not_exist(ruleset):
    written = {x for table in read_data(f"{ruleset}/summaries").values() for x in table.values()}
    assert written <= {entry.summary for entry in load(ruleset).entries}


def test_a_labelled_trait_has_its_entrys_line():
    rules = load("lotn")
    contacts = rules.traits["background:contacts"]
    assert rules.summary_of("background:contacts-police") == contacts.summary
    assert rules.summary_of("merit:not-on-any-list") == ""


def test_our_lines_are_translated_and_a_clubs_are_not(monkeypatch):
    ours = load("lotn").clans["brujah"]
    english = ours.summary
    assert english in shipped_texts()
    monkeypatch.setattr(words, "_translate", str.upper)

    def edited(line):
        return type(ours).model_validate(ours.model_dump() | {"summary": line})

    assert ours.summary == english.upper()
    assert edited("Our rabble.").summary == "Our rabble."
    assert edited(english.upper()) == ours  # a form sends back what it showed
