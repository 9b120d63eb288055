"""Fields, ghouls, the picker and the roster's questions."""

import html
import re

import pytest
from django.urls import reverse

from tests.access.reading import text_of
from tests.cast import Api, as_posted, signed_in
from tests.disciplines.downtime import amend, drink
from tests.exchange.bring import bring, only
from tests.exchange.test_archive import empty


def made(cast, name, **fields):
    reply = Api(cast.storyteller).post("characters/", name=name, **fields)
    assert reply.status_code == 201, reply.content
    return reply.json()["id"]


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("has=Contacts (Police)", ["Ann", "Old"]),
        ("has=contacts in the police", ["Ann", "Old"]),
        ("has=Contacts 2", ["Ann", "Bob"]),
        ("has=Siren", ["Ann", "Old"]),
        ("has=Tremere", ["Bob"]),
        ("has=Siren; Streetwise 3", ["Ann"]),
        ("has=sire: mara", ["Bob"]),
        ("has=Predator type: Siren", ["Ann", "Old"]),
        ("has=Clan: Tremere", ["Bob"]),
        ("trait=background:contacts", ["Ann", "Bob", "Old"]),
        ("trait=sphere:police", []),
        ("has=Pet Dragon", ["Old"]),
        ("trait=background:contacts-police&dots=2", ["Ann"]),
        ("predator_type=siren", ["Ann", "Old"]),
    ],
)
def test_staff_ask_the_roster_for_any_trait_or_field(cast, query, names):
    made(
        cast,
        "Ann",
        predator_type="siren",
        backgrounds={"Contacts (Police)": 2},
        skills={"streetwise": 3},
        listed=True,
    )
    made(cast, "Bob", clan="tremere", backgrounds={"contacts-press": 2}, sire="Mara", listed=True)
    made(
        cast,
        "Old",
        merits={"contacts-police": 1, "pet-dragon": 3},
        details={"Predator": "Siren"},
        sire="A Tremere",
    )
    found = (
        Api(x).get(f"characters/?{query}").json()["results"]
        for x in (cast.storyteller, cast.player)
    )
    assert [[x["name"] for x in each] for each in found] == [names, []]


def test_a_domitors_player_reads_the_ghouls_sheet_and_no_more(cast):
    isolde = cast.vampire("Isolde", "ventrue", cast.player, fields={"listed": False})
    ghoul = made(
        cast,
        "Hanne",
        creature="ghoul",
        player="otto",
        domitor=isolde,
        notes="Her diary",
        skills={"driving": 3},
    )
    path = f"characters/{ghoul}/"
    read = Api(cast.player).get(path).json()
    assert (read["skills"], read["domitor"], {"notes", "xp"} & read.keys()) == (
        {"driving": 3},
        str(isolde.pk),
        set(),
    )
    assert "Her diary" not in signed_in(cast.player).get(cast.url("sheet", ghoul)).text
    assert Api(cast.player).patch(path, health=1).status_code == 403
    assert Api(cast.other).get(path).json()["domitor"] is None
    assert "Isolde" not in signed_in(cast.other).get(cast.url("sheet", ghoul)).text
    Api(cast.storyteller).patch(path, domitor=None)
    assert "skills" not in Api(cast.player).get(path).json()


def test_a_ghouls_draft_tells_only_staff_whether_the_domitor_fits(cast):
    mortal = cast.creature("Pichler", "mortal", player=cast.other)
    api = Api(cast.player)
    draft = api.post("drafts/", name="Hanne", clan="ventrue", creature="ghoul").json()["id"]
    assert api.patch(f"characters/{draft}/", domitor=mortal).status_code == 200
    replies = [Api(x).get(f"drafts/{draft}/").text for x in (cast.player, cast.storyteller)]
    assert ["not a vampire" in text for text in replies] == [False, True]
    assert Api(cast.other).get(f"characters/{draft}/").status_code == 404


def test_in_play_a_player_changes_her_aims_and_nothing_else_of_the_story(cast):
    path = f"characters/{made(cast, 'Ann', player='pia', sire='Mara')}/"
    api = Api(cast.player)
    ann = api.patch(path, desire="Revenge").json()
    assert (ann["sire"], ann["desire"], ann["details"]) == ("Mara", "Revenge", {})
    for change in ({"sire": "Caine"}, {"touchstones": ["A cat"]}, {"predator_type": "siren"}):
        assert api.patch(path, **change).status_code == 403


def test_the_sheet_its_pdf_and_its_offline_copy_show_all_of_it(cast):
    id = made(
        cast,
        "Ann",
        clan="tremere",
        player="pia",
        predator_type="siren",
        sect="anarch",
        sire="Mara",
        convictions=["Pay debts"],
        touchstones=["A nurse", "A cousin"],
        rituals={"firewalker": 3},
        specialties={"history-academics": 1},
        advantages={"haven-library": 1},
    )
    ann = cast.player.characters.get()
    drink(cast, ann, cast.vampire("Mateo", "lasombra", cast.other))
    drink(cast, ann, cast.vampire("The Listener", "nosferatu"))
    client = signed_in(cast.player)
    printed = signed_in(cast.storyteller).get(
        cast.url("print"), {"document": "sheets", "characters": id}
    )
    offline = client.get(reverse("offline-copy", args=[cast.player.user_id]))
    wanted = [
        "Siren",
        "Anarch",
        "Mara",
        "Pay debts",
        "A cousin",
        "Firewalker",
        "History (Academics)",
    ]
    wanted += ["Haven: Library", "Broken Bonds", "Mateo"]
    for reply in (client.get(cast.url("sheet", id)), printed, offline):
        text = " ".join(text_of(reply.content).split())
        assert ([x for x in wanted if x not in text], "Listener" in text) == ([], False)


def test_saving_the_form_untouched_rewrites_no_stored_trait(cast):
    old = {"haven": 4, "vampiric-resiliency": 1, "medium": 2, "contacts-police-holt": 1}
    id = made(cast, "Ann", merits=old, details={"touchstone": "A nurse;B", "Born": "1921"})
    amend(cast, "traits", "merit:medium", name="Seer")
    client = signed_in(cast.storyteller)
    url = cast.url("edit-character", id)
    page = client.get(url)
    before = Api(cast.admin).get(f"characters/{id}/").json()
    sent = {k: x for k, x in as_posted(page.context["form"]).items() if not k.startswith("named:")}
    sent |= {
        k: html.unescape(x)
        for k, x in re.findall(r'name="((?:name|label):[^"]+)" value="([^"]*)"', page.text)
    }
    sent |= {f"dots:merit:merit:{slug}": dots for slug, dots in old.items()} | {"new:merit": ""}
    sent["sphere:merit:merit:contacts-police-holt"] = "Police"
    assert client.post(url, sent).status_code == 302
    assert Api(cast.admin).get(f"characters/{id}/").json() == before


def test_a_rosters_fields_are_matched_to_the_lists_and_come_back_from_an_export(cast):
    file = "Name,Clan,Predator Type,Sire,Merits,Rituals\n"
    file += "Ann,Tremere,consensualist,Mara,IRON GULLET,firewalker"
    ann, _warnings = only(cast.admin, file)
    wanted = {
        "predator_type": "consentualist",
        "sire": "Mara",
        "merits": {"iron-gullet": 3},
        "rituals": {"firewalker": 3},
    }
    assert ann.items() >= wanted.items()
    Api(cast.admin).patch(f"characters/{ann['id']}/", predator_type="siren")
    export = Api(cast.admin).get("exports/?file=roster.csv").content
    assert (
        bring(empty(), export)["characters"][0].items()
        >= (wanted | {"predator_type": "siren"}).items()
    )


def test_generation_is_asked_only_where_the_ruleset_has_it(cast, requiem):
    for club, asked in ((cast, True), (requiem, False)):
        page = signed_in(club.storyteller).get(club.url("new-character"))
        assert ('name="generation"' in page.text) is asked
