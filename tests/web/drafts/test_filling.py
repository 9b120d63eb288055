"""“Fill in the rest for me”, on the pages and in the API."""

from disciplines.services import drafts
from tests.cast import Api, signed_in


def test_a_draft_that_is_filled_in_is_approved_with_nothing_to_overrule(cast):
    api = Api(cast.player)
    id = api.post("drafts/", name="Cosima", clan="hecata").json()["id"]
    api.patch(f"characters/{id}/", attributes={"strength": 4}, convictions=["Bury the dead"])
    filled = api.post(f"drafts/{id}/fill/").json()
    assert filled["flags"] == filled["refusals"] == []
    api.post(f"drafts/{id}/submit/")
    assert Api(cast.storyteller).post(f"drafts/{id}/approve/").status_code == 200
    made = cast.player.characters.get()
    assert (made.traits["attribute:strength"], made.convictions) == (4, ["Bury the dead"])
    assert len(made.touchstones) == 1


def test_the_last_page_fills_in_everything_once(requiem):
    draft = drafts.start_draft(requiem.player, "Cosima", "daeva")
    client = signed_in(requiem.player)
    assert "Fill in the rest for me" in client.get(requiem.url("draft", draft.pk)).text
    page = client.post(requiem.url("decide-draft", draft.pk), {"do": "fill"}, follow=True).text
    assert "Filled in." in page
    assert "Fill in the rest for me" not in page
    assert not drafts.fill_draft(requiem.player, draft)


def test_filling_in_is_not_offered_for_a_surplus(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "brujah")
    drafts.fill_draft(cast.player, draft)
    Api(cast.player).patch(f"characters/{draft.pk}/", attributes={"wits": 4, "resolve": 4})
    page = signed_in(cast.player).get(cast.url("draft", draft.pk)).text
    assert "breaks the rules" in page
    assert "Fill in the rest for me" not in page
    assert not drafts.fill_draft(cast.player, draft)


def test_a_draft_that_has_been_sent_is_not_filled_in(cast):
    draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Cosima", "brujah"))
    assert Api(cast.player).post(f"drafts/{draft.pk}/fill/").status_code == 409
    assert Api(cast.player).post(f"drafts/{draft.pk}/fill/", step="hats").status_code == 400


def test_a_draft_with_the_name_of_a_known_character_is_flagged(cast):
    cast.vampire("Lola Vane", "toreador", cast.other)
    cast.vampire("Hidden", "toreador")
    for name, is_flagged in (("lola vane", True), ("Hidden", False)):
        flags = Api(cast.player).post("drafts/", name=name).json()["flags"]
        assert ("same-name" in {x["code"] for x in flags}) == is_flagged


def test_a_draft_that_is_cleared_can_be_filled_in_for_another_clan(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "toreador")
    api = Api(cast.player)
    api.post(f"drafts/{draft.pk}/fill/")
    api.post(f"drafts/{draft.pk}/spend/", trait="skill:melee")
    api.patch(f"characters/{draft.pk}/", clan="brujah")
    assert api.post(f"drafts/{draft.pk}/clear/").json()["purchases"] == []
    assert api.post(f"drafts/{draft.pk}/fill/").json()["flags"] == []
    draft.refresh_from_db()
    assert (draft.sheet.dots("potence"), draft.sheet.dots("auspex")) == (2, 0)


def test_merits_that_were_filled_in_are_explained_and_the_predator_types_are_told_apart(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "tremere")
    drafts.fill_draft(cast.player, draft)
    page = signed_in(cast.player).get(cast.url("draft-dots", draft.pk), {"step": "merits"}).text
    chosen = page.partition('name="name:merit:merit:iron-gullet"')[2].partition('class="taken"')[0]
    assert cast.rules.summary_of("merit:iron-gullet") in chosen
    assert "besides what the predator type gives" in page
