"""The pages that make a character and spend XP offer what can be had, and name it rightly."""

import re

import pytest

from characters.services.sheets import edit_character
from disciplines.services import drafts
from tests.cast import as_posted, signed_in
from tests.disciplines.downtime import approve, shown_on


def step(cast, draft, name):
    return signed_in(cast.player).get(cast.url("draft-dots", draft.pk), {"step": name})


def picks(page, kind):
    """Each with whether it can be pressed."""
    found = re.findall(rf'name="add" value="\d:{kind}:([^"]*)" formaction="[^"]*"([^>]*)>', page)
    return {slug: "disabled" not in rest for slug, rest in found}


def type_off_the_list(cast, character, name):
    client = signed_in(character.player)
    url = cast.url("spend", character.pk) + "?kind=merit"
    shown = shown_on(client, url, 'name="trait" value="merit"')
    return client.post(url, {"shown": shown, "trait": "merit", "name": name}, follow=True)


def test_a_listed_merit_typed_as_off_the_list_leads_to_its_own_price(cast, dario):
    page = type_off_the_list(cast, dario, "iron gullet")
    assert "Iron Gullet is on the list, at its own price." in page.text
    assert [(x.name, x.terms.cost) for x in page.context["offers"]] == [("Iron Gullet", 900)]
    assert not dario.requests.exists()


def test_a_listed_merit_typed_by_one_who_may_not_have_it_says_why(cast, isolde):
    page = type_off_the_list(cast, isolde, "Iron Gullet").text
    assert "Iron Gullet has a prerequisite that is not met: not Ventrue." in page
    assert "changed since" not in page


def test_a_ghoul_is_led_to_the_powers_that_she_can_buy(cast):
    ghoul = drafts.start_draft(cast.player, "Renfield", "ventrue", "ghoul")
    client = signed_in(cast.player)
    shop = cast.url("spend", ghoul.pk) + "?kind=power"
    page = client.get(cast.url("draft", ghoul.pk)).text
    assert f'href="{shop}">Buy a power' in page
    assert "Buy a Discipline" not in page
    assert client.get(cast.url("learn", ghoul.pk)).url == shop
    assert not client.get(shop).context["offers"].items[0].refusals


def test_a_ghoul_who_can_buy_no_power_is_offered_none(requiem):
    ghoul = drafts.start_draft(requiem.player, "Renfield", "mekhet", "ghoul")
    assert "Buy a " not in signed_in(requiem.player).get(requiem.url("draft", ghoul.pk)).text


def test_a_first_dot_of_oblivion_opens_the_ceremonies_on_the_same_page(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    page = step(cast, draft, "powers")
    assert picks(page.text, "ceremony")["summon-spirit"] is False
    typed = as_posted(page.context["form"]) | {"discipline:oblivion": 1}
    url = cast.url("draft-dots", draft.pk) + "?step=powers"
    counted = signed_in(cast.player).post(url, typed, headers={"HX-Request": "true"}).text
    assert picks(counted, "ceremony")["summon-spirit"] is True


def test_the_free_ritual_is_offered_at_the_first_level_alone(cast):
    draft = drafts.start_draft(cast.player, "Mateo", "lasombra")
    drafts.revise_draft(cast.player, draft, {"discipline:oblivion": 2})
    offered = picks(step(cast, draft, "powers").text, "ceremony")
    assert (offered["summon-spirit"], offered["compel-spirit"]) == (True, False)


def test_a_predator_types_flaw_keeps_its_label(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    drafts.revise_draft(cast.player, draft, {"predator_type:sandman": 1})
    assert "Prey Exclusion (conscious mortals)" in step(cast, draft, "predator").text
    assert 'value="conscious mortals"' in step(cast, draft, "merits").text
    sheet = signed_in(cast.player).get(cast.url("sheet", draft.pk)).text
    assert "Prey Exclusion (conscious mortals)" in sheet


@pytest.mark.parametrize("trait", ["background:haven", "background:haven-дом"])
def test_a_label_in_another_script_comes_back_in_its_box(cast, trait):
    """The first key is how such a label was stored once."""
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    edit_character(cast.player, draft, {trait: 1}, names={trait: "Haven (Дом)"})
    assert 'value="Дом"' in step(cast, draft, "backgrounds").text


def test_two_labels_in_another_script_are_two_traits(cast, isolde):
    for label in ("Дом", "Склеп"):
        sent = {"trait": "background:haven", "label": label}
        signed_in(cast.player).post(cast.url("spend", isolde.pk), sent)
    approve(cast, *isolde.requests.all())
    isolde.refresh_from_db()
    assert isolde.sheet.of_kind("background") == {"haven-дом": 1, "haven-склеп": 1}


def test_a_specialty_is_offered_only_in_a_skill_that_has_a_dot_left_for_one(cast, isolde):
    def offered(member):
        page = signed_in(member).get(cast.url("spend", isolde.pk), {"kind": "specialty"})
        assert ("Buy it" in page.text) == bool(page.context["skills"])
        return page.context["skills"]

    assert offered(cast.player) == []
    assert offered(cast.storyteller) == ["Academics", "Crafts", "Performance", "Science"]
    edit_character(cast.storyteller, isolde, {"skill:crafts": 1}, reason="For the test")
    assert offered(cast.player) == ["Crafts"]
    client = signed_in(cast.player)
    url = cast.url("spend", isolde.pk) + "?kind=specialty"
    shown = shown_on(client, url, 'name="trait" value="specialty"')
    client.post(url, {"shown": shown, "trait": "specialty", "name": "Lace", "label": "Crafts"})
    assert offered(cast.player) == []
