import json

import pytest

from conflicts.queries import board
from tests.exchange.bring import asked, bring, ledger, only, refusal, sample, xp

PROGENY, FOUNDRY = (json.loads(sample(f"{name}.json")) for name in ("progeny", "foundry"))
GRAPEVINE = sample("grapevine.gex")


def test_progeny_dots_are_the_number_of_powers(cast):
    zofia, warnings = only(cast.admin, PROGENY)
    assert (zofia["name"], zofia["clan"], zofia["humanity"]) == ("Žofia Łaska", "the-ministry", 6)
    assert zofia["disciplines"] == {"presence": 3, "protean": 1}
    assert zofia["skills"] == {"marksmanship": 1, "driving": 2, "crafts": 3}
    assert (zofia["backgrounds"], zofia["flaws"]) == ({"herd": 2}, {"enemy": 1})
    assert (xp(zofia), zofia["hunger"]) == ((35, 5), 3)
    assert zofia["details"]["Other powers"] == "Lingering Kiss (Presence)"
    assert "Lingering Kiss" in warnings


@pytest.mark.parametrize(("version", "dots"), [(8, 3), (9, 4), (12, 4), ("progeny_1.0.0", 3)])
def test_from_version_9_progeny_states_its_dots(cast, version, dots):
    file = PROGENY | {"version": version, "disciplineLevels": {"official:presence": 4}}
    assert only(cast.admin, file)[0]["disciplines"]["presence"] == dots


@pytest.mark.parametrize(
    ("clan", "slug"), [("", None), ("Thin-blood", "thin-blooded"), ("Caitiff", "caitiff")]
)
def test_an_old_progeny_file(cast, clan, slug):
    file = {k: v for k, v in PROGENY.items() if k not in ("version", "ephemeral")} | {"clan": clan}
    zofia, _warnings = only(cast.admin, file)
    assert (zofia["clan"], xp(zofia)) == (slug, (35, 35))


def test_a_foundry_actor(cast):
    ilse, _warnings = only(cast.admin, FOUNDRY)
    assert (ilse["clan"], ilse["potency"], ilse["generation"]) == ("tremere", 3, 10)
    assert ilse["disciplines"] == {"blood-sorcery": 1, "auspex": 2}
    assert (ilse["rituals"], ilse["backgrounds"]) == ({"ward-the-door": 1}, {"library": 3})
    assert (ilse["skills"], ilse["notes"]) == ({"animal-ken": 2}, "Kept the keys & the books.")
    assert xp(ilse) == (26, 4)
    assert ledger(cast.admin, ilse)[2:] == [
        ("2025-01-18", 6, "Winter court"),
        ("2025-02-01", -6, "Occult 2"),
    ]


def test_an_older_foundry_actor_that_progeny_wrote(cast):
    system = {"abilities": {"wits": {"value": 3}}, "clan": {"value": "Brujah"}}
    system["exp"] = {"value": 15, "max": 0}
    rex, _warnings = only(cast.admin, {"name": "Rex", "type": "character", "data": system})
    assert (rex["creature"], rex["clan"], rex["attributes"]["wits"]) == ("vampire", "brujah", 3)
    assert xp(rex) == (15, 15)


def test_a_foundry_storyteller_character_has_no_attributes(cast):
    guard, warnings = only(cast.admin, {"name": "Guard", "type": "spc", "system": {}})
    assert set(guard["attributes"].values()) == {1}
    assert "no Attributes" in warnings


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_grapevine_file(cast, encoding):
    outcome = bring(cast.admin, GRAPEVINE.encode(encoding))
    cecile, wolf = outcome["characters"]
    assert (cecile["name"], cecile["potency"], wolf["creature"]) == ("Cécile Noir", 1, "werewolf")
    assert (cecile["disciplines"], cecile["powers"]) == ({"dominate": 2}, ["mesmerize"])
    assert (cecile["skills"], xp(cecile)) == ({"finance": 2}, (12, 4.5))
    assert [(day[5:], amount) for day, amount, _why in ledger(cast.admin, cecile)] == [
        ("07-04", 8),
        ("08-04", -1),
        ("09-01", 5),
        ("09-01", -5),
        ("09-01", -6),
        ("10-06", 3),
        ("11-03", 0.5),
    ]
    assert "Diablerist" in cecile["storyteller_notes"]
    assert "Missed December" in cecile["details"]["XP comments"]
    warnings = " ".join(outcome["warnings"])
    assert all(x in warnings for x in ("Thaumaturgy", "“Command”", "Commanding", "Jo Reed", "Cane"))


def test_past_five_grapevine_powers_there_are_five_dots(cast):
    powers = "".join(f'<trait name="Auspex: Sight {n}"/>' for n in range(7))
    file = f'<grapevine><vampire name="A"><traitlist name="Disciplines">{powers}</traitlist>'
    elder, warnings = only(cast.admin, file + "</vampire></grapevine>")
    assert elder["disciplines"] == {"auspex": 5}
    assert "The file’s 7" in warnings


@pytest.mark.parametrize(("answer", "earned"), [("totals", 20), ("entries", 12)])
def test_grapevine_totals_that_its_entries_do_not_reach_are_asked_about(cast, answer, earned):
    file = GRAPEVINE.replace('earned="12"', 'earned="20"')
    assert (
        "12 XP earned and 4.5 unspent, but the totals are 20" in asked(cast.admin, file)["totals"]
    )
    assert xp(bring(cast.admin, file, answers={"totals": answer})["characters"][0]) == (earned, 4.5)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"\x04\x00GVBE\x00\x01", "binary format. Open it in Grapevine and save it as XML"),
        (GRAPEVINE[:400], "XML is broken"),
        (GRAPEVINE.replace('change="8"', 'change="x"'), "Cécile Noir, XP entry 1 (change)"),
        (sample("progeny.json")[:200], "JSON is broken"),
        (PROGENY | {"skills": {"drive": "fast"}}, "skills.drive"),
        (PROGENY | {"name": "a\0b"}, "NUL"),
        ({"format": "seneschal-character", "version": 99}, "later release"),
        ({"shopping": []}, "not a file that Seneschal reads"),
        ({"type": "FeatureCollection", "data": []}, "not a file that Seneschal reads. It reads"),
        ({"name": "Awe", "type": "power", "system": {}}, "not a file that Seneschal reads"),
        (FOUNDRY | {"items": 7}, "At items: “7” does not belong there."),
        (b"%PDF-1.4", "not a file that Seneschal reads"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"  \n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_wrong_or_broken_file_is_refused_with_its_cause(cast, file, cause):
    assert cause in refusal(cast.admin, file)


def foundry_item(name, type, **facts):
    return {"name": name, "type": type, "system": facts}


def test_a_foundry_actor_that_has_been_played(cast):
    history = "<p>Nuns &amp; thieves.</p><p>Owes @UUID[Actor.a]{Mara}:</p>"
    history += "<ul><li><p>a car</p></li><li>a life</li></ul>"
    system = {
        "headers": {"generation": "12th", "touchstones": "<ul><li>Jan</li><li>Eva</li></ul>"},
        "humanity": {"value": 6, "stains": 2},
        "health": {"max": 4, "superficial": 2, "aggravated": 1},
        "bio": {"age": {"trueage": "71"}, "history": history},
        "disciplines": {"presence": {"value": 1}},
        "grudges": "Against Mara",
    }
    items = [foundry_item(name, "power", discipline="presence") for name in ("Awe", "Daunt")]
    items += [
        foundry_item("Contacts", "feature", featuretype="background", points=n, description=text)
        for n, text in ((2, "<p>Police</p>"), (1, "<p>Press</p>"))
    ]
    file = {"name": "Ulla", "type": "vampire", "system": system, "items": items, "img": "a.png"}
    ulla, warnings = only(cast.admin, file)
    assert ulla["generation"] == 12
    assert ulla["backgrounds"] == {"contacts-police": 2, "contacts-press": 1}
    assert (ulla["touchstones"], ulla["details"]) == (["Jan", "Eva"], {"True age": "71"})
    assert ulla["notes"] == (
        "History: Nuns & thieves.\n\nOwes Mara:\n\n• a car\n• a life"
        "\n\nContacts: Police\n\nContacts: Press"
    )
    assert (ulla["damage"], ulla["stains"]) == ({"normal": 2, "aggravated": 1}, 2)
    assert ulla["storyteller_notes"] == "Grudges: Against Mara"
    assert all(x in warnings for x in ("Presence 1 has 2 powers", "Grudges", "left out: img"))


@pytest.mark.parametrize(("health", "willpower"), [(8, 4), (5, 7)])
def test_a_foundry_storyteller_character_keeps_its_tracks_and_pools(cast, health, willpower):
    pools = {"physical": {"value": 6}, "social": {"value": 3}}
    system = {"health": {"max": health}, "willpower": {"max": willpower}}
    file = {"name": "Guard", "type": "spc", "system": system | {"standarddicepools": pools}}
    assert only(cast.admin, file)[0]["details"] == {"Dice pools": "Physical 6, Social 3"}
    (person,) = board.people(cast.storyteller, cast.chronicle.characters.all()).values()
    levels = person.levels
    assert [tracker.maximum for tracker in levels][:2] == [health, willpower]


def test_a_progeny_predator_type_brings_its_grants_and_damage_and_stains_arrive(cast):
    predator = {"name": "Alleycat", "pickedDiscipline": "potence"}
    predator["pickedSpecialties"] = [{"skill": "brawl", "name": "Grappling"}]
    merits = [{"name": "Haven", "level": 2, "summary": "A home"}, {"name": "Beautiful", "level": 2}]
    tonight = {"superficialDamage": 1, "humanityStains": 3, "superficialWillpowerDamage": 2}
    file = PROGENY | {"predatorType": predator, "merits": merits, "ephemeral": tonight}
    zofia, warnings = only(cast.admin, file | {"willpower": 19})
    assert zofia["backgrounds"] == {"haven": 2, "contacts-criminal": 3}
    assert (zofia["merits"], zofia["predator_type"]) == ({"beautiful": 2}, "alleycat")
    assert (zofia["damage"], zofia["stains"]) == ({"normal": 1, "aggravated": 0}, 3)
    assert zofia["specialties"] == {"grappling-brawl": 1}
    assert zofia["predator_type"] == "alleycat"
    assert (
        zofia["details"].items()
        >= {
            "What the predator type gives in Progeny": "Potence 1",
            "Superficial willpower damage": "2",
            "Willpower in the file": "19",
        }.items()
    )
    assert "left out: summary" in warnings


def test_a_power_never_becomes_another_disciplines_of_the_same_name(cast):
    file = GRAPEVINE.replace("Dominate: Command", "Dominate: Possession")
    cecile = bring(cast.admin, file)["characters"][0]
    assert (cecile["disciplines"], cecile["powers"]) == ({"dominate": 2}, ["mesmerize"])
    assert "Possession (Dominate)" in cecile["details"]["Other powers"]


def test_grapevines_running_totals_check_its_entries(cast):
    file = GRAPEVINE.replace('change="8"', 'change="8" earned="8" unspent="{}"')
    assert asked(cast.admin, file.format(8)) == {}
    slip = "Cécile Noir, XP entry 1 says 9, but the entries come to 8."
    assert asked(cast.admin, file.format(9)) == {"slips": slip}
    cecile = bring(cast.admin, file.format(9), answers={"slips": "totals"})["characters"][0]
    assert ledger(cast.admin, cecile)[1][1:] == (1, "Correction, to agree with the log")
