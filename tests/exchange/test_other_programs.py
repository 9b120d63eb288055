"""What Progeny, Foundry and Grapevine really write."""

import json

import pytest

from characters.models import Character
from disciplines.queries.drafts import DraftBuyer
from rulebook.learning.creation import starting_xp
from story.models import Boon
from tests.exchange.bring import asked, bring, ledger, only, refusal, sample, xp
from tests.exchange.test_formats import foundry_item
from tests.exchange.test_secrets import read_by_player

PROGENY = json.loads(sample("progeny.json"))


@pytest.mark.parametrize(
    ("generation", "predator", "given", "potency"),
    [
        (12, "", 0, 1),
        (10, "", 0, 2),
        (14, "", 0, 0),
        (12, "Blood Leech", 0, 2),
        (12, "Blood Leech", 2, 2),
    ],
)
def test_progenys_potency_of_nothing_means_unset(cast, generation, predator, given, potency):
    facts = {"generation": generation, "bloodPotency": given, "predatorType": {"name": predator}}
    assert only(cast.admin, PROGENY | facts)[0]["potency"] == potency


def test_a_blood_leech_keeps_her_prey_exclusion_and_is_offered_no_potency(cast):
    zofia, _warnings = only(cast.admin, PROGENY | {"predatorType": {"name": "Blood Leech"}})
    assert zofia["flaws"]["prey-exclusion-mortals"] == 2
    assert "Potency" not in str(zofia["details"])


def test_a_draft_that_brings_no_xp_gets_the_starting_xp(cast):
    bring(cast.player, PROGENY | {"experience": 0, "ephemeral": {}})
    earned = DraftBuyer(cast.rules, Character.objects.get()).balance.earned
    assert earned == starting_xp(cast.rules) > 0


def actor(*items, **system):
    return {"name": "Ivo", "type": "vampire", "system": system, "items": list(items)}


def feature(name, kind, points):
    return foundry_item(name, "feature", featuretype=kind, points=points)


def test_a_flaw_that_is_filed_as_a_background_is_a_flaw(cast):
    file = actor(feature("Enemy", "background", 2), feature("Herd", "background", 1))
    ivo, _warnings = only(cast.admin, file)
    assert (ivo["flaws"], ivo["backgrounds"]) == ({"enemy": 2}, {"herd": 1})


def test_a_trait_that_has_no_dots_in_foundry_is_still_the_trait(cast):
    ivo, _warnings = only(cast.admin, actor(feature("Clan Curse [Gangrel]", "flaw", 0)))
    assert (ivo["flaws"], ivo["details"]) == ({"clan-curse-gangrel": 1}, {})
    assert "Clan Curse (Gangrel)" in Character.objects.get().names.values()


def test_foundrys_defaults_say_nothing_of_a_vampire(cast):
    defaults = {
        "activeForm": "homid",
        "rage": {"value": 1, "max": 5},
        "crinosHealth": {"max": 4},
        "danger": {"value": 0, "max": 5},
        "settings": {"limited": {"biography": True}},
        "hasSkillAttributeData": True,
        "gamesystem": "vampire",
        "blood": {"potency": 0},
    }
    ivo, _warnings = only(cast.admin, actor(**defaults))
    assert (ivo["storyteller_notes"], ivo["potency"]) == ("", 1)
    wolf, _warnings = only(cast.admin, actor(**defaults) | {"name": "Rex", "type": "werewolf"})
    assert "Rage: 1" in wolf["storyteller_notes"]


SECRET = '<section class="secret" id="a"><section>hush 1</section><p>hush 2</p></section>'
WITH_SECRETS = {
    "wod5e": actor(
        feature("[ST]hush 4[/ST]", "flaw", 2),
        headers={"sire": "Unknown [ST]hush 3[/ST]"},
        biography=f"<p>From Porto.</p>{SECRET}",
    ),
    "mta": actor(
        foundry_item("[ST]hush 4[/ST]", "merit"),
        attributes_physical={},
        faction="[ST]hush 3[/ST]",
        description=f"<p>From Porto.</p>{SECRET}",
    ),
    "progeny": PROGENY | {"notes": "From Porto. [ST]hush 1, hush 2, hush 3, hush 4[/ST]"},
}


@pytest.mark.parametrize("program", WITH_SECRETS)
def test_secret_text_in_json_goes_to_the_storytellers_notes(cast, program):
    bring(cast.player, WITH_SECRETS[program])
    notes = Character.objects.get().storyteller_notes
    read = read_by_player(cast)
    assert all(f"hush {n}" in notes for n in (1, 2, 3, 4))
    assert ("from porto" in read, "hush" in read) == (True, False)


def darkness(*items, **more):
    system = {
        "characterType": "Vampire",
        "clan": "Daeva",
        "attributes_physical": {"strength": {"value": 3}, "stamina": {"value": 3}},
        "skills_social": {"animalKen": {"value": 2, "specialties": ["Rats"]}},
        "health": {"max": 8, "value": 8, "lethal": 8, "aggravated": 8},
        "vampire_traits": {"bloodPotency": {"value": 2}, "humanity": {"value": 6}},
        "werewolf_traits": {"primalUrge": {"value": 1}, "harmony": {"value": 7}},
        "disciplines_unique": {"majesty": {"value": 2}, "thebanSorcery": {"value": 0}},
    }
    return {"name": "Vera", "type": "character", "system": system | more, "items": list(items)}


def test_a_chronicles_of_darkness_actor(requiem):
    vera, _warnings = only(requiem.admin, darkness())
    assert (vera["clan"], vera["potency"], vera["humanity"]) == ("daeva", 2, 6)
    assert (vera["attributes"]["strength"], vera["disciplines"]) == (3, {"majesty": 2})
    assert (vera["skills"], vera["specialties"]) == ({"animal-ken": 2}, {"rats-animal-ken": 1})
    assert (set(vera["damage"].values()), vera["details"], vera["storyteller_notes"]) == (
        {0},
        {},
        "",
    )


def test_a_chronicles_of_darkness_actor_that_has_been_played(requiem):
    file = darkness(
        foundry_item("Resources", "merit", rating=3),
        health={"max": 8, "value": 2, "lethal": 5, "aggravated": 7},
        vitae={"max": 11, "value": 4},
        covenant="Invictus",
        disciplines_own={"1": {"label": "Vigor", "value": 1}},
        beats=2,
        experience=3,
        progress=[{"name": "Court", "beats": 6}, {"name": "Vigor 1", "beats": -15}],
    )
    vera, _warnings = only(requiem.admin, file)
    assert vera["damage"] == {"bashing": 3, "lethal": 2, "aggravated": 1}
    assert (vera["vitae"], vera["covenant"], vera["merits"]) == (4, "invictus", {"resources": 3})
    assert (vera["disciplines"]["vigor"], xp(vera)) == (1, (4.6, 1.6))
    assert [amount for _day, amount, _why in ledger(requiem.admin, vera)] == [3.4, 1.2, -3]


def test_a_chronicles_of_darkness_werewolf_has_none_of_a_vampires_fields(requiem):
    rex, _warnings = only(requiem.admin, darkness(characterType="Werewolf", tribe="Iron Masters"))
    assert (rex["creature"], rex["clan"], rex["potency"]) == ("werewolf", None, 1)
    assert rex["details"] == {"Harmony": "7", "Tribe": "Iron Masters"}


def grapevine(*records):
    return f'<?xml version="1.0"?><grapevine version="3">{"".join(records)}</grapevine>'


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_grapevines_second_aura_and_control_characters_are_read(cast, encoding):
    file = grapevine(
        '<vampire name="Cécile" aura="Pale" aura="+2"><notes>Tall\x0b\x01\x1a.</notes></vampire>'
    )
    cecile, _warnings = only(cast.admin, file.encode(encoding))
    assert (cecile["name"], cecile["storyteller_notes"]) == ("Cécile", "Notes: Tall.")
    assert cecile["details"] == {"Aura": "Pale", "Aura bonus": "+2"}


@pytest.mark.parametrize(
    ("traits", "answer", "humanity"), [(2, "same", 2), (2, "doubled", 4), (8, "", 8)]
)
def test_grapevines_path_traits_are_humanity(cast, traits, answer, humanity):
    file = grapevine(f'<vampire name="Ann" path="Humanity" pathtraits="{traits}"/>')
    assert bool(asked(cast.admin, file)) == bool(answer)
    answers = {"humanity": answer} if answer else {}
    assert only(cast.admin, file, answers=answers)[0]["humanity"] == humanity


def with_boon(name, partner, owed, day, text):
    boon = f'<boon type="Trivial" partner="{partner}" owed="{owed}" date="{day}">'
    return f'<vampire name="{name}">{boon}<description>{text}</description></boon></vampire>'


LENT = with_boon("Ann", "Bob", "no", "2/16/2020", "Lent him a car")
BORROWED = with_boon("Bob", "Ann", "yes", "2/16/2020", "Borrowed her car")


def test_a_debt_that_both_sheets_record_in_their_own_words_is_one_boon(cast):
    for file in (grapevine(LENT, BORROWED), grapevine(BORROWED, LENT)):
        bring(cast.admin, file)
    boon = Boon.objects.get()
    assert (boon.debtor.name, boon.reason) == ("Bob", "Borrowed her car / Lent him a car")


@pytest.mark.parametrize(("answer", "count"), [("same", 1), ("new", 2)])
@pytest.mark.parametrize("apart", ["in days", "in files"])
def test_what_only_may_be_one_debt_is_asked_about(cast, apart, answer, count):
    file = grapevine(LENT, BORROWED.replace("2/16", "2/17"))
    if apart == "in files":
        bring(cast.admin, grapevine(LENT, '<vampire name="Bob"/>'))
        file = grapevine(BORROWED)
    assert list(asked(cast.admin, file)) == ["boons"]
    bring(cast.admin, file, answers={"boons": answer})
    assert Boon.objects.count() == count


def test_a_boons_date_is_asked_about_like_any_other(cast):
    file = grapevine(LENT.replace("2/16/2020", "3/4/2019"), '<vampire name="Bob"/>')
    assert "does the day or the month come first" in refusal(cast.admin, file)
    bring(cast.admin, file, dates="day-first")
    assert f"{Boon.objects.get().created_at:%F}" == "2019-04-03"


def test_a_file_of_unknown_creatures_is_refused_by_name(cast):
    cause = refusal(cast.admin, grapevine('<wraith name="Old Maud"/>'))
    assert "Old Maud: Grapevine’s “wraith” records have no sheet here" in cause
