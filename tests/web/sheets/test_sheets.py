import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from characters.models import Character
from characters.services.sheets import edit_character
from chronicles.services.catalogue import correct_listing
from conflicts.services.status import set_status
from tests.cast import Api, as_posted, signed_in
from web.sheets.forms.editing import NotesForm
from web.sheets.forms.sheet import SheetForm


def test_a_storyteller_makes_a_character_through_the_api(cast):
    made = Api(cast.storyteller).post(
        "characters/",
        name="Imre",
        clan="ventrue",
        player="PIA",
        attributes={"resolve": 3},
        merits={"haven": 2},
        disciplines={"dominate": 1},
        powers=["compel"],
    )
    assert made.status_code == 201
    sheet = Api(cast.player).get(f"characters/{made.json()['id']}/").json()
    assert (sheet["attributes"]["resolve"], sheet["attributes"]["wits"]) == (3, 1)
    assert (sheet["merits"], sheet["powers"], sheet["player"]) == ({"haven": 2}, ["compel"], "pia")
    assert (sheet["willpower"], sheet["hunger"], sheet["listed"]) == (4, 1, True)
    assert sheet["xp"] == {"earned": 0, "spent": 0, "held": 0, "available": 0}
    assert "storyteller_notes" not in sheet


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("clan", "daeva"),
        ("creature", "dragon"),
        ("player", "nobody"),
        ("potency", 11),
        ("willpower", 9),
        ("disciplines", {"dominate": 6}),
        ("attributes", {"presence": 2}),
        ("powers", ["flight"]),
        ("merits", {"!": 1}),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_made(cast, field, value):
    reply = Api(cast.storyteller).post("characters/", name="Imre", **{field: value})
    assert (reply.status_code, list(reply.json())) == (400, [field])
    assert not Character.objects.exists()


def test_other_players_get_name_and_public_notes_and_only_if_listed(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player, fields={"public_notes": "A banker."})
    prince = cast.vampire("The Prince", "ventrue")
    otto = Api(cast.other)
    assert otto.get("characters/").json()["results"] == [
        {"id": str(imre.id), "name": "Imre", "public_notes": "A banker."}
    ]
    assert otto.get(f"characters/{prince.id}/").status_code == 404
    assert otto.get("characters/?clan=ventrue").json()["results"] == []
    edit_character(cast.storyteller, prince, {"listed": True})
    assert otto.get(f"characters/{prince.id}/").json()["name"] == "The Prince"


def test_the_form_makes_a_whole_character(cast):
    client = signed_in(cast.storyteller)
    blank = as_posted(client.get(cast.url("new-character")).context["form"])
    typed = {
        "name": "Łucja",
        "player": "pia",
        "clan": "tremere",
        "discipline:auspex": 1,
        "powers:auspex": ["heightened-senses"],
        "named:merit": "Iron Will ●●\r\nHaven 3",
        "new_label": "Sire",
        "new_detail": "Mara",
    }
    assert client.post(cast.url("new-character"), blank | typed).status_code == 302
    lucja = Character.objects.search("lucja").get()
    assert lucja.sheet.of_kind("merit") == {"iron-will": 2, "haven": 3}
    assert (lucja.player, lucja.sire, lucja.listed) == (cast.player, "Mara", True)
    page = signed_in(cast.player).get(cast.url("sheet", lucja.id)).text
    assert all(text in page for text in ("Heightened Senses", "Iron Will", "Mara", "Tremere"))


def test_each_detail_has_a_field_of_its_own_and_goes_when_it_is_emptied(cast):
    imre = cast.vampire("Imre", "ventrue", fields={"details": {"Born": "1921", "Hat": "Tall"}})
    client = signed_in(cast.storyteller)
    url = cast.url("notes", imre.pk)
    untouched = as_posted(client.get(url).context["form"])
    assert (
        "Say what this detail is called."
        in client.post(url, untouched | {"new_detail": "Red"}).text
    )
    client.post(url, untouched | {"detail:Hat": "", "new_label": "Eyes:", "new_detail": "Red"})
    imre.refresh_from_db()
    assert imre.details == {"Born": "1921", "Eyes": "Red"}


def test_the_sheet_shows_her_disciplines_before_her_trackers(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player, dominate=["compel"])
    page = signed_in(cast.player).get(cast.url("sheet", imre.pk)).text
    assert page.index("Ventrue") < page.index("Dominate") < page.index('data-tracker="health"')


def test_a_sheet_gives_the_figure_for_her_own_dots_or_else_the_clubs(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player)
    edit_character(cast.storyteller, imre, {"background:resources": 2}, reason="An heirloom")
    url = cast.url("sheet", imre.pk)
    page = signed_in(cast.player).get(url).text
    assert "$20,000 a month" in page
    assert "$2,500" not in page
    correct_listing(cast.admin, "traits", "background:resources", {"figures": "Ask the banker"})
    assert "Ask the banker" in signed_in(cast.player).get(url).text


def test_a_direct_edit_needs_a_reason_and_is_journalled(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player)
    with pytest.raises(ValidationError):
        edit_character(cast.storyteller, imre, {"attribute:wits": 3, "notes": "x"}, reason=" ")
    with pytest.raises(PermissionDenied):
        edit_character(cast.player, imre, {"attribute:wits": 3}, reason="Please")
    assert Character.objects.get().notes == ""
    edit_character(cast.storyteller, imre, {"attribute:wits": 3}, reason="Diablerie")
    entry = imre.entries.last()
    assert (entry.kind, entry.changes, entry.xp) == ("edit", {"attribute:wits": [1, 3]}, 0)


def test_a_stale_edit_page_leaves_alone_what_it_did_not_change(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player, dominate=["compel"])
    opened = as_posted(SheetForm(None, cast.storyteller, imre))
    edit_character(cast.player, imre, {"notes": "Written meanwhile"})
    edit_character(
        cast.admin, imre, {"discipline:dominate": 2, "power:mesmerize": 1}, reason="Plot"
    )

    url = cast.url("edit-character", imre.id)
    reply = signed_in(cast.storyteller).post(url, opened | {"storyteller_notes": "Doomed"})
    assert reply.status_code == 302
    imre.refresh_from_db()
    assert (imre.notes, imre.storyteller_notes) == ("Written meanwhile", "Doomed")
    assert imre.sheet.of_kind("power") == {"compel": 1, "mesmerize": 1}


def test_two_people_editing_one_text_both_keep_it_until_one_chooses(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player)
    opened = as_posted(NotesForm(None, cast.player, imre))
    edit_character(cast.storyteller, imre, {"notes": "Sam’s version"})

    client = signed_in(cast.player)
    url = cast.url("notes", imre.id)
    reply = client.post(url, opened | {"notes": "Pia’s version"})
    assert "Sam’s version" in reply.text
    assert "Pia’s version" in reply.text
    assert Character.objects.get().notes == "Sam’s version"
    assert "storyteller_notes" not in reply.text

    assert client.post(url, as_posted(reply.context["form"])).status_code == 302
    assert Character.objects.get().notes == "Pia’s version"


def test_the_api_refuses_a_stale_version_but_a_secret_note_does_not_stale_it(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player)
    pia = Api(cast.player)
    path = f"characters/{imre.id}/"
    version = pia.get(path).json()["version"]
    edit_character(cast.storyteller, imre, {"storyteller_notes": "Doomed"})
    assert pia.patch(path, notes="Mine", version=version).status_code == 200
    assert pia.patch(path, notes="Mine again", version=version).status_code == 409
    assert pia.patch(path, storyteller_notes="").status_code == 403


def test_trackers_are_tapped_within_their_range_and_stay_out_of_the_journal(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player)
    client = signed_in(cast.player)
    url = cast.url("night-tracker", imre.id)
    for step in (1, 1, 1, 1, 1, 1, -1):
        client.post(url, {"tracker": "hunger", "step": step})
    imre.refresh_from_db()
    assert (imre.counters(cast.rules)["hunger"], imre.entries.count()) == (4, 1)
    assert "equal to -1" in client.post(url, {"tracker": "hunger", "step": -3}, follow=True).text
    assert "no such tracker" in client.post(url, {"tracker": "vitae", "step": 1}, follow=True).text
    too_high = Api(cast.player).patch(f"characters/{imre.id}/", hunger=6)
    assert too_high.status_code == 400


def test_a_player_may_retire_a_character_but_not_bring_them_back(cast):
    imre = cast.vampire("Imre", "ventrue", cast.player, xp=5)
    set_status(cast.player, imre, "retired")
    with pytest.raises(PermissionDenied):
        set_status(cast.player, imre, "active")
    assert len(Api(cast.player).get(f"characters/{imre.id}/ledger/").json()["results"]) == 1


def test_the_roster_answers_who_has_what_and_who_can_teach(cast):
    cast.vampire("Seer", "toreador", auspex=3)
    cast.vampire("Novice", "toreador", auspex=2, oblivion=1)
    cast.vampire("Keeper", "lasombra", oblivion=1)

    def names(query):
        return [
            x["name"] for x in Api(cast.storyteller).get(f"characters/?{query}").json()["results"]
        ]

    assert names("discipline=auspex&dots=3") == ["Seer"]
    assert names("can_teach=oblivion") == ["Keeper"]
    page = signed_in(cast.storyteller).get(cast.url("roster"), {"can_teach": "oblivion"})
    assert [row["name"] for row in page.context["rows"]] == ["Keeper"]
    page = signed_in(cast.storyteller).get(cast.url("roster"), {"has": "Auspex", "has_dots": 3})
    assert [row["name"] for row in page.context["rows"]] == ["Seer"]


@pytest.mark.parametrize(
    ("mine", "theirs", "result"),
    [
        ("Haven 2\nHerd 1", {"merit:haven": 4}, {"haven": 4, "herd": 1}),
        ("Haven 2, Herd 1", {"merit:haven": 0}, {"herd": 1}),
        ("", {"merit:haven": 4}, None),
        ("Haven 3", {"merit:haven": 0}, None),
        ("Haven 3", {"merit:haven": 4}, None),
    ],
)
def test_two_peoples_merits_merge_unless_they_changed_the_same_one(cast, mine, theirs, result):
    imre = cast.vampire("Imre", "ventrue", traits={"merit:haven": 2})
    opened = as_posted(SheetForm(None, cast.storyteller, imre))
    before = edit_character(cast.admin, imre, theirs, reason="Plot").sheet.of_kind("merit")
    sent = opened | {"named:merit": mine, "reason": "Mine"}
    reply = signed_in(cast.storyteller).post(cast.url("edit-character", imre.id), sent)
    assert ("Somebody else has changed this" in reply.text) == (result is None)
    assert Character.objects.get().sheet.of_kind("merit") == (result or before)
