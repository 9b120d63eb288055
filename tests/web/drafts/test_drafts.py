import json
from importlib import import_module
from random import Random
from urllib.parse import urlencode

import pytest
from django.apps import apps

from characters.services import journal
from characters.services.awards import OPENING_XP, award_entry
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict
from chronicles.services.chronicles import change_chronicle
from demo.sheets import deal_sheet
from disciplines.queries.drafts import DraftBuyer
from disciplines.services import drafts
from rulebook.learning.prices import Purchase
from tests.cast import Api, as_posted, refusal_codes, refused, signed_in, xp_of


@pytest.fixture
def draft(cast):
    started = drafts.start_draft(cast.player, "Cosima", "ventrue")
    dots = deal_sheet(Random(1), cast.rules, "vampire", "ventrue", predator="siren").traits
    dots = dots | {"generation": 12, "potency": 1}
    return drafts.revise_draft(cast.player, started, dots)


def send_and_approve(cast, draft, **options):
    return drafts.approve_draft(
        cast.storyteller, drafts.submit_draft(cast.player, draft), **options
    )


def test_starting_xp_is_spent_with_no_downtime_and_the_audit_is_clean(cast, draft):
    drafts.spend_starting_xp(cast.player, draft, Purchase("discipline:oblivion", "shadow-cloak"))
    drafts.spend_starting_xp(cast.player, draft, Purchase("discipline:presence", "awe"))
    with refused("not-enough-xp"):
        drafts.spend_starting_xp(cast.player, draft, Purchase("potency"))
    made = send_and_approve(cast, draft)
    assert (made.status, made.listed, xp_of(made)) == ("active", True, (20, 17, 0, 3))
    assert made.sheet.dots("oblivion") == 1
    assert Api(cast.admin).get("audit/").json()["findings"] == []
    with pytest.raises(Conflict, match="Already decided by sam"):
        drafts.approve_draft(cast.admin, made)


def test_changing_clan_loses_nothing_and_prices_the_purchases_again(cast, draft):
    drafts.spend_starting_xp(cast.player, draft, Purchase("discipline:celerity", "cats-grace"))
    changed = drafts.revise_draft(cast.player, draft, {"clan": "toreador"})
    assert changed.traits == draft.traits
    assert [DraftBuyer(cast.rules, x).balance.held for x in (draft, changed)] == [700, 500]
    assert drafts.revise_draft(cast.player, draft, {"clan": "thin-blooded"}).sheet.potency == 0


def test_a_sheet_that_misses_the_counts_needs_an_override_which_the_audit_lists(cast, draft):
    drafts.revise_draft(cast.player, draft, {"potency": 4})
    with refused("creation-unmet"):
        send_and_approve(cast, draft)
    drafts.approve_draft(cast.storyteller, draft, override="An elder, as agreed")
    assert [x["code"] for x in Api(cast.admin).get("audit/").json()["findings"]] == ["override"]


def test_a_submitted_draft_is_frozen_until_it_is_sent_back(cast, draft):
    drafts.submit_draft(cast.player, draft)
    api = Api(cast.player)
    path = f"characters/{draft.pk}/"
    assert api.patch(path, skills={"brawl": 5}).status_code == 403
    drafts.return_draft(cast.storyteller, draft, "Name a sire")
    assert api.get(f"drafts/{draft.pk}/").json()["note"] == "Name a sire"
    assert api.patch(path, skills={"brawl": 5}).status_code == 200


def test_a_draft_is_unknown_to_others_and_cannot_learn(cast, draft, period):
    assert Api(cast.other).get("characters/").json()["results"] == []
    answer = Api(cast.player).post("learning/", character=draft, trait="merit:haven")
    assert "not-in-play" in refusal_codes(answer)


def test_the_house_may_set_the_starting_xp(cast, draft):
    change_chronicle(cast.admin, house_rules={"starting_xp": 35})
    assert xp_of(send_and_approve(cast, draft))[0] == 35


def test_the_form_counts_and_keeps_what_is_typed_without_flooding_the_journal(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    form = as_posted(client.get(url).context["form"])
    form |= {"clan": "brujah", "discipline:potence": 2, "named:background": "Haven 3", "name": ""}
    for step, left in (("powers", "2 dots left"), ("backgrounds", "4 dots left")):
        assert left in client.post(f"{url}?step={step}", form, headers={"HX-Request": "true"}).text
    assert draft.entries.count() == 1
    back = client.get(cast.url("draft", draft.pk), follow=True).context["form"]
    assert (back["clan"].value(), back["named:background"].value()) == ("brujah", "Haven 3")
    assert client.post(url, form | {"name": "Cosima Lenz"}).status_code == 302
    client.post(url, form, headers={"HX-Request": "true"})  # one that was still on its way
    assert client.get(cast.url("draft", draft.pk)).status_code == 200
    draft.refresh_from_db()
    assert (draft.name, draft.clan, draft.traits["background:haven"], draft.traits["humanity"]) == (
        "Cosima Lenz",
        "brujah",
        3,
        7,
    )


def test_a_repeated_removal_takes_no_other_purchase(cast, draft):
    for merit in ("medium", "loremaster"):
        drafts.spend_starting_xp(cast.player, draft, Purchase(f"merit:{merit}"))
    client = signed_in(cast.player)
    url = cast.url("decide-draft", draft.pk)
    for _tap in range(2):
        client.post(url, {"do": "unspend:2:merit:medium"})
    assert [x.purchase.trait for x in DraftBuyer(cast.rules, draft).priced] == ["merit:loremaster"]


def test_more_xp_than_a_new_character_gets_needs_an_override(cast, draft):
    journal.write(cast.rules, award_entry(cast.player, draft, 500_00, "Mine", facts=OPENING_XP))
    with refused("creation-unmet") as caught:
        send_and_approve(cast, draft)
    assert "comes with 500 XP" in str(caught.value)


def test_the_clans_own_disciplines_are_offered_first(cast, draft):
    form = signed_in(cast.player).get(cast.url("draft-dots", draft.pk)).context["form"]
    offered = [one.name for one in form.disciplines()]
    assert offered[:4] == ["Dominate", "Fortitude", "Presence", "Animalism"]
    typed = {"clan": "brujah"}
    form = signed_in(cast.player).post(cast.url("draft-dots", draft.pk), typed).context["form"]
    assert [one.name for one in form.disciplines()][:3] == ["Celerity", "Potence", "Presence"]


def test_what_one_player_left_unsaved_does_not_reach_the_next(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    form = as_posted(client.get(url).context["form"]) | {"notes": "My secret"}
    client.post(url, form, headers={"HX-Request": "true"})
    assert "My secret" in client.get(url).text
    edit_character(cast.storyteller, draft, {"player": cast.other})
    page = signed_in(cast.other).get(url)
    assert (page.status_code, "My secret" in page.text) == (200, False)


def test_typing_that_the_first_release_kept_undoes_no_later_save(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    typed = as_posted(client.get(url).context["form"]) | {"skill:brawl": 2}
    del typed["opened"]
    typed["seen"] = json.dumps({"name": "Cosima", "clan": "ventrue", **draft.traits})
    drafts.keep_typing(cast.player, draft, urlencode(typed, doseq=True))
    later = {"attribute:strength": 4, "discipline:dominate": 1, "power:compel": 1, "sire": "Mara"}
    drafts.revise_draft(cast.storyteller, draft, later | {"background:fame": 2, "notes": "Mine"})
    migration = import_module("disciplines.migrations.0005_typing_of_the_first_release")
    migration.convert_typing(apps, None)
    assert client.get(url).context["form"].edits() == {"skill:brawl": 2}


def test_a_new_discipline_in_the_catalogue_does_not_stop_autosave(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    typed = as_posted(client.get(url).context["form"]) | {"skill:brawl": 2}
    Api(cast.storyteller).post("disciplines/", name="Valeren")
    client.post(url, typed, headers={"HX-Request": "true"})
    assert client.get(url).context["form"].edits() == {"skill:brawl": 2}


def test_typing_goes_on_being_kept_after_a_storyteller_saves(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    typed = as_posted(client.get(url).context["form"]) | {"notes": "Born in Graz"}
    drafts.revise_draft(cast.storyteller, draft, {"skill:melee": 2})
    client.post(url, typed, headers={"HX-Request": "true"})
    assert client.get(url).context["form"].edits() == {"notes": "Born in Graz"}


def test_two_tabs_on_two_steps_keep_each_others_typing_but_no_half_typed_trait(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    client = signed_in(cast.player)
    url = cast.url("draft-dots", draft.pk)
    opened = as_posted(client.get(url).context["form"])
    typed = {"story": {"sire": "Mara"}, "skills": {"skill:brawl": 2, "new:specialty": "Kni"}}
    for step, fields in typed.items():
        client.post(f"{url}?step={step}", opened | fields, headers={"HX-Request": "true"})
    assert client.get(url).context["form"].edits() == {
        "sire": "Mara",
        "skill:brawl": 2,
    }
