import json

import pytest

from tests.larp.files.bring import bring, ledger, only, refusal, sample, xp

PROGENY, FOUNDRY = (json.loads(sample(f"{name}.json")) for name in ("progeny", "foundry"))
GRAPEVINE = sample("grapevine.gex")


def test_progeny_dots_are_the_number_of_powers(cast):
    zofia, warnings = only(cast.admin, PROGENY)
    assert (zofia["name"], zofia["clan"], zofia["humanity"]) == ("Žofia Łaska", "the-ministry", 6)
    assert zofia["disciplines"] == {"presence": 3, "protean": 1}
    assert zofia["skills"] == {"marksmanship": 1, "driving": 2, "crafts": 3}
    assert (zofia["merits"], zofia["flaws"]) == ({"herd": 2}, {"enemy": 1})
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


def test_grapevine_totals_win_over_entries_that_do_not_reach_them(cast):
    outcome = bring(cast.admin, GRAPEVINE.replace('earned="12"', 'earned="20"'))
    assert xp(outcome["characters"][0]) == (20, 4.5)
    assert "come to 12 XP earned and 4.5 unspent, but the totals are 20" in " ".join(
        outcome["warnings"]
    )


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
        ({"shopping": []}, "does not read this kind"),
        (b"%PDF-1.4", "does not read this kind"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"  \n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 60 else "",
)
def test_a_wrong_or_broken_file_is_refused_with_its_cause(cast, file, cause):
    assert cause in refusal(cast.admin, file)
