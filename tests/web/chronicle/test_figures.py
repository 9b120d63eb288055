"""A club writes and corrects what its entries do, in a form."""

import re

import pytest

from chronicles.models import Chronicle
from conflicts.services import conditions
from rulebook.rulesets.rules import load
from tests.cast import Api, as_posted, signed_in
from tests.conflicts.night import Night
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty, export
from web.chronicle.forms.catalogue import FORMS
from web.chronicle.forms.clauses import FORMS as CLAUSE_FORMS
from web.chronicle.forms.clauses import key_of, lines_of


@pytest.fixture
def night(db):
    return Night()


def submit(cast, address, **typed):
    client = signed_in(cast.storyteller)
    return client.post(address, as_posted(client.get(address).context["form"]) | typed)


def add(cast, kind, slug, part, /, **typed):
    reply = submit(cast, cast.url("new-clause", kind, slug, part), **typed)
    assert reply.status_code == 302, reply.context["form"].errors


def toughness_line(cast):
    clause = cast.rules.powers["toughness"].modifiers[0]
    return cast.url("clause", "powers", "toughness", "modifiers", key_of(clause))


def health(cast, character):
    return Api(cast.storyteller).get(f"characters/{character.pk}/").json()["health"]


def clauses_of(rules):
    for kind in FORMS:
        for entry in getattr(rules, kind).values():
            clauses = (*entry.modifiers, *entry.outcomes)
            for clause, (part, _key, _text) in zip(clauses, lines_of(rules, entry), strict=True):
                yield entry, clause, CLAUSE_FORMS[part]


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_the_form_can_say_every_line_that_is_shipped(ruleset):
    rules = load(ruleset)
    for entry, clause, form in clauses_of(rules):
        sent = form(as_posted(form(None, rules, entry, clause)), rules, entry, clause)
        assert sent.is_valid(), (entry.name, sent.errors)
        assert sent.clause == clause, entry.name


def test_a_clubs_own_power_does_what_its_form_says_and_keeps_the_figures_that_it_used(night):
    pools = {"traits_1": "wits", "traits_2": "occult", "against_1": "stamina"}
    power = {"name": "Wither", "kind": "power", "discipline": "dominate", "duration": "hours:1"}
    submit(night, night.url("new-listing", "powers"), **power, **pools)
    add(night, "powers", "wither", "outcomes", on="target", damage=1, kind="aggravated", hunger=1)
    add(night, "powers", "wither", "modifiers", on="target", changes="health", by=-1)
    page = signed_in(night.storyteller).get(night.url("listing", "powers", "wither")).text
    assert "Wits + Occult against Stamina. Duration: 1 hour." in page
    assert "The target takes 1 aggravated and gets Hunger +1." in page

    before = health(night, night.mateo)
    night.use(night.isolde, "wither", night.mateo, throw="win", override="Not yet learned")
    assert health(night, night.mateo) == before - 2
    line = key_of(night.rules.powers["wither"].modifiers[0])
    submit(night, night.url("clause", "powers", "wither", "modifiers", line), by=-3)
    assert night.rules.powers["wither"].modifiers[0].by == -3
    assert health(night, night.mateo) == before - 2
    night.undo()
    assert health(night, night.mateo) == before


def test_a_correction_counts_at_once_and_there_is_a_way_back_that_keeps_the_notes(cast):
    tough = cast.vampire("Greta", "gangrel", fortitude=["toughness"])
    before = health(cast, tough)
    submit(cast, toughness_line(cast), by=3)
    entry = cast.url("listing", "powers", "toughness")
    submit(cast, entry, notes="See our errata", duration="scene")
    staff = signed_in(cast.storyteller)
    shown = re.search(r'name="shown" value="([^"]*)"', staff.get(entry).text)[1]
    submit(cast, entry, duration="passive")
    assert health(cast, tough) == before + 2

    restore = cast.url("restore-figures", "powers", "toughness")
    assert "This has changed" in staff.post(restore, {"shown": shown}, follow=True).text
    staff.post(restore)
    assert health(cast, tough) == before
    assert cast.rules.powers["toughness"].notes == "See our errata"
    assert "modifiers" not in cast.chronicle.catalogue.get().facts
    assert restore not in staff.get(entry).text


def test_a_clubs_own_condition_is_offered_and_counts(night):
    submit(night, night.url("new-listing", "conditions"), name="Withered")
    add(night, "conditions", "withered", "modifiers", changes="health", by=-1)
    person = night.url("scene-person", night.scene.pk, night.jenny.pk)
    assert 'value="withered"' in signed_in(night.storyteller).get(person).text
    before = health(night, night.jenny)
    conditions.add_condition(night.storyteller, night.jenny, "withered")
    assert health(night, night.jenny) == before - 1


def test_an_old_page_changes_no_other_line_and_keeps_its_typing(cast):
    address = toughness_line(cast)
    staff = signed_in(cast.storyteller)
    typed = as_posted(staff.get(address).context["form"]) | {"by": 5}
    submit(cast, address, by=2)
    stale = staff.post(address, typed)
    assert "Health +5." in stale.text
    assert stale.context["action"] == cast.url("new-clause", "powers", "toughness", "modifiers")
    staff.post(address, {"remove": ""})
    assert cast.rules.powers["toughness"].modifiers[0].by == 2


def test_the_sentence_can_be_seen_before_saving_with_no_script(cast):
    typed = {"changes": "pool", "dots": "own", "when": ["attack", "on-mortal"], "preview": ""}
    page = submit(cast, cast.url("new-clause", "traits", "merit:medium", "modifiers"), **typed)
    said = "Add its dots to her pool, when she attacks, against somebody who counts as mortal."
    assert said in page.text
    assert not cast.chronicle.catalogue.exists()


@pytest.mark.parametrize(
    ("part", "typed", "message"),
    [
        ("modifiers", {"changes": "health"}, "Say by how much"),
        ("modifiers", {"changes": "health", "by": 21}, "less than or equal to 20"),
        ("modifiers", {"changes": "health", "by": 1}, "It has this line already"),
        ("modifiers", {"changes": "pool", "by": 1, "on": "target"}, "Give it a duration first"),
        ("outcomes", {}, "Say what happens"),
        ("outcomes", {"condition": "prone", "length": 3}, "Choose the unit"),
    ],
)
def test_a_line_that_makes_no_sense_is_refused_in_words(cast, part, typed, message):
    page = submit(cast, cast.url("new-clause", "powers", "toughness", part), **typed)
    assert (page.status_code, message in page.text) == (400, True)
    assert not cast.chronicle.catalogue.exists()


@pytest.mark.parametrize(
    ("field", "sent", "message"),
    [
        ("modifiers", [{"changes": "luck"}], "No. 1, changes"),
        ("modifiers", [{"changes": "health", "by": 1, "byy": 1}], "No. 1, byy"),
        ("modifiers", [{"changes": "pool", "by": 1, "when": ["at-dusk"]}], "at-dusk"),
        ("modifiers", [{"changes": "health", "by": 1}] * 21, "at most 20"),
        ("modifiers", ["health"], "No. 1"),
        ("outcomes", [{"damage": 1}, {"condition": "smitten"}], "smitten"),
        ("outcomes", [{"vitae": 1}], "vitae"),
        ("traits", ["flying"], "flying"),
    ],
)
def test_the_api_says_which_field_is_wrong(cast, field, sent, message):
    reply = Api(cast.storyteller).patch("powers/compel/", **{field: sent})
    assert (reply.status_code, list(reply.json())) == (400, [field])
    assert message in reply.text


def test_what_a_program_writes_comes_back_and_survives_an_export(cast):
    api = Api(cast.storyteller)
    figures = {
        "traits": ["wits", "occult"],
        "against": ["stamina", "resolve"],
        "modifiers": [{"changes": "health", "by": 2}],
        "outcomes": [{"on": "target", "damage": 2, "kind": "aggravated"}],
    }
    made = api.post("powers/", name="Wither", discipline="dominate", **figures).json()
    assert {name: made[name] for name in figures} == figures
    assert api.patch("powers/wither/", **made).json() == made
    api.patch("traits/merit:medium/", modifiers=figures["modifiers"])
    api.patch("condition-entries/prone/", modifiers=[])
    api.post("gear/", name="Silvered", attacks=["melee"], modifiers=[{"changes": "aggravated"}])

    other = empty()
    bring(other, export(cast.admin))
    other.chronicle = Chronicle.objects.get(pk=other.chronicle_id)
    for kind in FORMS:
        assert dict(getattr(other.rules, kind)) == dict(getattr(cast.rules, kind))
