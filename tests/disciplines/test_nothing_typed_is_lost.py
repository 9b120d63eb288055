"""A rewrite, a change of creature and a second tab keep what people typed."""

import html
import re

import pytest

from characters.services.portraits import upload_portrait
from characters.services.sheets import edit_character
from disciplines.services import drafts
from tests.cast import Api, as_posted, picture, signed_in

AUTOSAVE = {"HX-Request": "true"}


@pytest.fixture
def cosima(cast):
    """She was approved although her counts are off."""
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    written = {"notes": "My diary", "signs": ["Cold breath"], "sire": "Mara"}
    drafts.revise_draft(cast.player, draft, {"skill:brawl": 4, "background:fame": 2, **written})
    return approved(cast, draft)


def approved(cast, draft):
    drafts.submit_draft(cast.player, draft)
    made = drafts.approve_draft(cast.storyteller, draft, override="As agreed")
    made.refresh_from_db()
    return made


def test_what_is_put_on_a_rewrite_joins_what_she_had(cast, cosima):
    edit_character(cast.storyteller, cosima, {"storyteller_notes": "A spy"})
    rewrite = drafts.allow_rewrite(cast.storyteller, cosima)
    edit_character(cast.player, rewrite, {"notes": "Try Celerity", "signs": ["Red eyes"]})
    edit_character(cast.storyteller, rewrite, {"storyteller_notes": "Watch her Herd"})
    image = upload_portrait(cast.player, rewrite, picture()).portrait.image
    cosima = approved(cast, rewrite)
    assert cosima.notes == "My diary\n\nTry Celerity"
    assert cosima.storyteller_notes == "A spy\n\nWatch her Herd"
    assert cosima.signs == ["Cold breath", "Red eyes"]
    assert bytes(cosima.portrait.image) == bytes(image)


def test_a_rewrite_undoes_nothing_that_was_changed_on_her_sheet_meanwhile(cast, cosima):
    rewrite = drafts.allow_rewrite(cast.storyteller, cosima)
    drafts.revise_draft(cast.player, rewrite, {"sire": "Ilse"})
    meanwhile = {"name": "Cosima Lenz", "sire": "Marah", "desire": "Sleep"}
    meanwhile["details"] = {"Born": "1921"}
    edit_character(cast.storyteller, cosima, meanwhile, names={"background:fame": "Fame (opera)"})
    cosima = approved(cast, rewrite)
    assert (cosima.name, cosima.folded_name) == ("Cosima Lenz", "cosima lenz")
    assert (cosima.sire, cosima.desire, cosima.details) == ("Ilse", "Sleep", {"Born": "1921"})
    assert cosima.names == {"background:fame": "Fame (opera)"}


def test_a_rewrite_starts_from_her_dots_though_a_count_was_overruled(cast, cosima):
    assert drafts.allow_rewrite(cast.storyteller, cosima).sheet == cosima.sheet


@pytest.fixture
def farmer(cast):
    draft = drafts.start_draft(cast.player, "Cosima", "ventrue")
    chosen = {"generation": 9, "predator_type:farmer": 1, "background:fame": 1}
    return drafts.revise_draft(cast.player, draft, chosen)


def test_a_draft_that_was_a_ghoul_for_a_while_gets_her_blood_back(cast, farmer):
    ghoul = drafts.revise_draft(cast.player, farmer, {"creature": "ghoul"})
    assert (ghoul.sheet.rating("generation"), ghoul.sheet.rating("background:haven")) == (0, 0)
    drafts.revise_draft(cast.player, farmer, {"skill:brawl": 2, "clan": "brujah"})
    again = drafts.revise_draft(cast.player, farmer, {"creature": "vampire"})
    assert again.traits == farmer.traits | {"skill:brawl": 2}
    assert (again.clan, again.sheet.potency, again.sheet.rating("humanity")) == ("brujah", 2, 8)


def test_what_she_chooses_on_coming_back_wins_over_what_she_had(cast, farmer):
    api = Api(cast.player)
    path = f"characters/{farmer.pk}/"
    api.patch(path, creature="ghoul")
    read = api.patch(path, creature="vampire", generation=12, predator_type="cleaver").json()
    assert (read["generation"], read["potency"], read["humanity"]) == (12, 1, 7)
    assert read["backgrounds"] == {"fame": 1, "herd": 2, "mask": 2}


class Tab:
    """A step of the draft, which sends all that it shows."""

    def __init__(self, cast, draft, step):
        self.client = signed_in(cast.player)
        self.url = f"{cast.url('draft-dots', draft.pk)}?step={step}"
        page = self.client.get(self.url)
        self.shows = as_posted(page.context["form"])
        hidden = re.findall(r'name="(tab|drawn)" value="([^"]*)"', page.text)
        self.shows |= {name: html.unescape(value) for name, value in hidden}

    def type(self, fields):
        self.shows |= fields
        self.client.post(self.url, self.shows, headers=AUTOSAVE)

    def save(self, fields):
        assert self.client.post(self.url, self.shows | fields).status_code == 302


@pytest.fixture
def draft(cast):
    return drafts.start_draft(cast.player, "Cosima", "ventrue")


def test_one_step_in_two_tabs_keeps_what_was_typed_in_both(cast, draft):
    one, other = (Tab(cast, draft, "skills") for _tab in range(2))
    one.type({"skill:brawl": 2, "skill:melee": 1})
    other.type({"skill:occult": 3})
    one.type({"skill:melee": 0})
    other.save({"skill:stealth": 1})
    draft.refresh_from_db()
    assert draft.sheet.of_kind("skill") == {"brawl": 2, "occult": 3, "stealth": 1}


def test_two_tabs_add_to_one_list_and_each_can_take_its_own_back(cast, draft):
    one, other = (Tab(cast, draft, "backgrounds") for _tab in range(2))
    one.type({"named:background": "Fame 1\nHaven 1"})
    other.type({"named:background": "Herd 2"})
    one.save({"named:background": "Haven 1"})
    draft.refresh_from_db()
    assert draft.sheet.of_kind("background") == {"haven": 1, "herd": 2}


def test_typing_that_came_back_with_the_page_can_be_taken_away(cast, draft):
    Tab(cast, draft, "skills").type({"skill:brawl": 2, "skill:melee": 1})
    Tab(cast, draft, "skills").save({"skill:brawl": 0})
    draft.refresh_from_db()
    assert draft.sheet.of_kind("skill") == {"melee": 1}


def test_a_step_sent_after_its_draft_was_submitted_is_refused_so_the_browser_keeps_it(cast):
    draft = drafts.submit_draft(cast.player, drafts.start_draft(cast.player, "Cosima", "ventrue"))
    url = cast.url("draft-dots", draft.pk)
    typed = {"once": "a", "notes": "My diary"}
    reply = signed_in(cast.player).post(url, typed, headers={"X-Tap": "yes"})
    assert reply["X-Refused"] == "yes"
