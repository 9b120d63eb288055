"""Nora narrates the docks, where Mateo and a lent vampire are. Her own Nadia is at Elysium."""

import pytest
from django.core.exceptions import ValidationError

from characters.services.sheets import edit_character
from chronicles.services.members import change_member
from conflicts.models import Deed, Loan, Question
from conflicts.queries.lineup import Side
from conflicts.services import activations, clashes, effects, items, narrators, scenes, trackers
from rulebook.play.clash import Basis
from tests.cast import Api, Cast, refusal_codes, signed_in

POLL = {"HX-Request": "true"}


class Club(Cast):
    def __init__(self):
        super().__init__()
        self.nora = self.join("nora", narrator=True)
        private = {"notes": "zz-notes", "storyteller_notes": "zz-notes", "sire": "zz-notes"}
        self.nadia = self.vampire("Nadia", "toreador", self.nora, presence=["awe"])
        self.mateo = self.vampire(
            "Mateo", "ventrue", self.other, fields=private, dominate=["compel"]
        )
        self.sheriff = self.vampire(
            "Sheriff", "nosferatu", fields=private, obfuscate=["unseen-passage"]
        )
        self.prince = self.vampire("Prince", "ventrue", fields={"listed": True})
        self.isolde = self.vampire("Isolde", "brujah", self.player)
        self.docks = scenes.start_scene(self.storyteller, "Docks", [self.mateo, self.sheriff])
        self.elysium = scenes.start_scene(self.storyteller, "Elysium", [self.nadia, self.prince])
        narrators.set_narrators(self.storyteller, self.docks, [self.nora.pk])
        self.api = Api(self.nora)
        self.browser = signed_in(self.nora)

    def wound(self, character):
        return self.api.post(f"characters/{character.pk}/damage/", amount=1, kind="normal")

    def last_deed(self):
        return Deed.objects.first()


@pytest.fixture
def club(db):
    return Club()


def test_a_storyteller_names_a_scenes_narrators_from_those_with_the_duty(club):
    staff = Api(club.storyteller)
    path = f"scenes/{club.docks.pk}/"
    assert staff.get(path).json()["narrators"] == [str(club.nora.pk)]
    assert "narrators" in staff.patch(path, narrators=[club.player]).json()
    assert club.api.patch(path, narrators=[]).status_code == 403
    assert Api(club.other).get(path).json()["narrators"] == []
    assert staff.patch(path, narrators=[]).json()["narrators"] == []
    assert club.api.get(path).status_code == 404


def test_she_runs_her_scene_and_no_other(club):
    activations.use_power(club.storyteller, club.sheriff, "unseen-passage", rouse_failures=0)
    people = club.api.get(f"scenes/{club.docks.pk}/people/").json()["results"]
    assert [(x["name"], x["obscured"]) for x in people] == [("Mateo", False), ("Sheriff", True)]
    assert "Obscured" in club.browser.get(club.url("scene", club.docks.pk)).text
    assert club.wound(club.mateo).status_code == 200
    assert [club.wound(x).status_code for x in (club.prince, club.isolde)] == [404, 404]
    other = scenes.start_scene(club.storyteller, "Crypt", [club.prince])
    assert club.api.get(f"scenes/{other.pk}/people/").status_code == 404
    assert club.api.get(f"scenes/{club.elysium.pk}/people/").status_code == 403
    assert [club.api.post(f"night/{x}/").status_code for x in ("dawn", "end")] == [403, 403]


def test_a_lent_sheet_counts_what_is_in_force(club):
    witch = club.vampire("Witch", "tremere", blood_sorcery=["blood-of-potency"])
    tower = scenes.start_scene(club.storyteller, "Chantry", [witch])
    narrators.set_narrators(club.storyteller, tower, [club.nora.pk])
    activations.use_power(
        club.storyteller, witch, "blood-of-potency", throw="win", rouse_failures=0
    )
    page = club.browser.get(club.url("lent-sheet", tower.pk, witch.pk)).text
    assert "<dt>Blood Potency now</dt><dd>3</dd>" in page


def test_she_reads_no_notes_story_or_ledger_of_those_in_her_scene(club):
    replies = [club.wound(club.mateo), club.api.get(f"characters/{club.mateo.pk}/")]
    for name in ("scene-person", "lent-sheet"):
        replies.append(club.browser.get(club.url(name, club.docks.pk, club.sheriff.pk)))
    assert [(x.status_code, "zz-notes" in x.text) for x in replies] == [(200, False)] * 4
    assert "health" in replies[0].json()
    assert "xp" not in replies[0].json()
    assert "Unseen Passage" in replies[3].text
    closed = [
        club.url("lent-sheet", club.docks.pk, club.mateo.pk),
        club.url("ledger", club.mateo.pk),
    ]
    assert [club.browser.get(url).status_code for url in closed] == [404, 404]


def test_her_own_character_is_never_in_her_scene(club):
    staff = Api(club.storyteller)
    assert "Nadia" in staff.patch(f"scenes/{club.elysium.pk}/", narrators=[club.nora]).text
    path = f"scenes/{club.docks.pk}/people/"
    assert staff.post(path, characters=[club.nadia]).status_code == 400
    assert club.api.post(path, characters=[club.nadia]).status_code == 404
    joined = club.api.post("scenes/join/", code=club.docks.code, character=club.nadia)
    assert joined.status_code == 400
    with pytest.raises(ValidationError):
        activations.use_power(club.storyteller, club.nadia, "awe", scene=club.docks)
    assert [x.scene for x in club.nadia.presences.all()] == [club.elysium]


def test_a_scene_closes_to_her_when_somebody_in_it_becomes_hers(club):
    edit_character(club.storyteller, club.sheriff, {"player": club.nora})
    assert club.browser.get(club.url("scene", club.docks.pk)).status_code == 403
    assert club.wound(club.mateo).status_code == 404


def test_for_her_own_character_she_is_a_player(club):
    assert club.wound(club.nadia).status_code == 200
    path = f"scenes/{club.elysium.pk}/activations/"
    ruled = club.api.post(path, character=club.nadia, power="awe", succeeded=True)
    assert ruled.status_code == 403
    attack = {"character": club.sheriff, "target": club.nadia, "attack": "brawl", "throw": "win"}
    assert club.api.post("challenges/", **attack).status_code == 404


def test_what_is_done_to_her_own_character_from_her_scene_is_kept_from_her(club):
    staff = club.storyteller
    effects.add_effect(staff, club.nadia, user=club.mateo, name="zz-curse", scene=club.docks)
    compel = {"scene": club.docks, "succeeded": True, "override": "From afar"}
    activations.use_power(staff, club.mateo, "compel", [club.nadia], **compel)
    seen = [club.api.get(x) for x in ("deeds/", "effects/", "activations/", "attention/")]
    seen.append(club.browser.get(club.url("scene-person", club.docks.pk, club.mateo.pk)))
    for reply in seen:
        assert reply.status_code == 200
        assert not any(x in reply.text for x in ("zz-curse", "Nadia", str(club.nadia.pk)))


def test_she_sees_an_effect_in_her_scene_but_not_its_user_elsewhere(club):
    effects.add_effect(club.storyteller, club.mateo, user=club.prince, name="Blood curse")
    [effect] = club.api.get("effects/").json()["results"]
    assert (effect["name"], effect["user"]) == ("Blood curse", None)
    person = ("scene-person", club.docks.pk, club.mateo.pk)
    for page in (person, ("effects",), ("scene", club.docks.pk), ("effect", effect["id"])):
        text = club.browser.get(club.url(*page)).text
        assert "Blood curse" in text
        assert "Prince" not in text


def test_a_clash_in_her_scene_over_her_own_character_is_left_to_the_storytellers(club):
    staff = club.storyteller
    sides = [
        Side(
            x,
            effect=effects.add_effect(
                staff, club.nadia, user=x, name=f"{x}’s curse", basis=Basis(dots=2)
            ),
        )
        for x in (club.mateo, club.sheriff)
    ]
    clash = clashes.call_clash(staff, sides, scene=club.docks, wait=True)
    assert "curse" not in club.browser.get(club.url("scene", club.docks.pk)).text
    assert club.api.post(f"clashes/{clash.pk}/settle/").status_code == 404


def test_a_refused_undo_quotes_no_other_scenes_log(club):
    key = items.create_item(club.storyteller, club.mateo, name="Key")
    club.api.post(f"items/{key.pk}/hand-over/", to=club.sheriff)
    hers = club.last_deed()
    items.hand_over(club.storyteller, key, club.prince)
    reply = club.api.post(f"deeds/{hers.pk}/undo/")
    assert (reply.status_code, "Prince" in reply.text) == (409, False)


def test_she_opens_a_scene_with_players_passers_by_and_those_lent_to_her(club):
    narrators.set_narrators(club.storyteller, club.docks, [])
    assert club.api.post("scenes/", name="Alley", characters=[club.prince]).status_code == 404
    Api(club.storyteller).patch(f"narrators/{club.nora.pk}/", lent=[club.prince])
    made = club.api.post("scenes/", name="Alley", characters=[club.prince, club.isolde]).json()
    assert made["narrators"] == [str(club.nora.pk)]
    assert club.api.post(f"scenes/{made['id']}/stock/", stock="thug", number=2).status_code == 200
    assert (
        club.api.post(f"scenes/{made['id']}/people/", characters=[club.sheriff]).status_code == 404
    )
    assert len(club.api.get(f"scenes/{made['id']}/").json()["characters"]) == 4
    assert club.api.post(f"scenes/{made['id']}/end/").status_code == 200
    assert club.wound(club.isolde).status_code == 404


def test_only_storyteller_characters_are_lent(club):
    lent = Api(club.storyteller).patch(f"narrators/{club.nora.pk}/", lent=[club.isolde])
    assert club.api.patch(f"narrators/{club.nora.pk}/", lent=[club.prince]).status_code == 403
    assert (lent.status_code, Loan.objects.count()) == (400, 0)


def test_her_deed_stays_in_her_scene_when_its_character_is_in_another_too(club):
    scenes.start_scene(club.storyteller, "Crypt", [club.mateo])
    assert club.wound(club.mateo).status_code == 200
    assert club.last_deed().scene == club.docks


def test_her_overruling_is_in_the_log_under_her_name(club):
    use = {"character": club.mateo, "power": "compel", "targets": [club.sheriff], "succeeded": True}
    path = f"scenes/{club.docks.pk}/activations/"
    assert refusal_codes(club.api.post(path, **use)) == {"no-focus"}
    assert club.api.post(path, override="He was looking", **use).status_code == 201
    line = Api(club.storyteller).get("deeds/").json()["results"][0]
    assert (line["by"], line["overruled"]) == ("nora", ["no-focus"])


def test_she_undoes_her_own_deed_but_not_a_storytellers(club):
    trackers.wound(club.storyteller, club.mateo, 1, "normal")
    theirs = club.last_deed()
    club.wound(club.sheriff)
    assert club.api.post(f"deeds/{club.last_deed().pk}/undo/").status_code == 200
    assert club.api.get(f"deeds/{theirs.pk}/").json()["undoable"] is False
    assert club.api.post(f"deeds/{theirs.pk}/undo/").status_code == 403


def test_only_a_passer_by_dies_on_her_word(club):
    mortal = club.api.post(f"scenes/{club.docks.pk}/mortal/").json()["id"]
    codes = [
        club.api.post(f"characters/{pk}/conditions/", condition="dead").status_code
        for pk in (club.mateo.pk, club.sheriff.pk, mortal)
    ]
    assert codes == [403, 403, 201]
    assert club.api.post(f"deeds/{club.last_deed().pk}/undo/").status_code == 200
    assert club.api.post(f"scenes/{club.docks.pk}/leave/", character=mortal).status_code == 204
    retired = club.browser.post(club.url("status", club.mateo.pk), {"status": "retired"})
    assert retired.status_code == 404
    assert club.api.post(f"characters/{club.mateo.pk}/remorse/", passed=False).status_code == 403


def test_one_tap_switches_between_narrating_and_playing(club):
    assert "Switch to playing" in club.browser.get(club.url("home")).text
    playing = club.browser.post(club.url("playing"), {"playing": "yes"}, follow=True).text
    assert "Elysium" in playing
    assert "Docks" not in playing
    assert "Switch to narrating" in playing
    assert club.wound(club.mateo).status_code == 404
    narrating = club.browser.post(club.url("playing"), follow=True).text
    assert "Docks" in narrating
    assert "Elysium" not in narrating


def test_a_question_goes_up_and_its_answer_comes_back(club):
    club.browser.post(club.url("ask-storyteller", club.docks.pk), {"text": "May the Sheriff die?"})
    question = Question.objects.get()
    staff = signed_in(club.storyteller)
    assert "May the Sheriff die?" in staff.get(club.url("tonight")).text
    assert club.api.post(f"questions/{question.pk}/answer/", answer="Yes").status_code == 403
    staff.post(club.url("answer-question", question.pk), {"answer": "Only torpor"})
    assert "May the Sheriff die?" not in staff.get(club.url("tonight")).text
    assert "Only torpor" in club.browser.get(club.url("scene", club.docks.pk)).text
    late = Api(club.admin).post(f"questions/{question.pk}/answer/", answer="Yes")
    assert (late.status_code, "sam has answered" in late.text) == (409, True)


@pytest.mark.parametrize("taken", ["duty", "scene"])
def test_her_open_board_leaves_her_screen_at_its_next_poll(club, taken):
    board = club.browser.get(club.url("scene", club.docks.pk))
    poll = f"{club.url('scene', club.docks.pk)}?seen={board.context['panel'].digest}"
    assert club.browser.get(poll, headers=POLL).status_code == 204
    if taken == "duty":
        change_member(club.admin, club.nora, duties=[])
        change_member(club.admin, club.nora, duties=["narrator"])
    else:
        narrators.set_narrators(club.storyteller, club.docks, [])
    reply = club.browser.get(poll, headers=POLL)
    assert (reply.status_code, reply["HX-Redirect"]) == (403, "/")
    assert "no longer yours to see" in club.browser.get("/", follow=True).text
    assert club.wound(club.mateo).status_code == 404


def test_she_acts_for_her_own_character_without_switching(club):
    assert club.api.post("activations/", character=club.nadia, power="awe").status_code == 201
    page = club.browser.get(club.url("act"), {"character": club.nadia.pk, "power": "awe"})
    assert page.status_code == 200
    assert club.api.get(f"effects/?user={club.nadia.pk}").status_code == 200


def test_acting_for_her_own_character_she_has_none_of_a_narrators_reach(club):
    attack = {"character": club.nadia, "target": club.sheriff, "attack": "brawl"}
    assert club.api.post("challenges/", **attack).status_code == 403
    overruled = club.api.post("activations/", character=club.nadia, power="compel", override="Yes")
    assert overruled.status_code == 422


def test_the_api_gives_her_the_ratings_of_the_storyteller_characters_in_her_scene(club):
    reply = club.api.get(f"scenes/{club.docks.pk}/sheets/")
    [sheriff] = reply.json()["results"]
    assert (sheriff["name"], sheriff["powers"]) == ("Sheriff", ["unseen-passage"])
    assert "zz-notes" not in reply.text
    assert club.api.get(f"scenes/{club.elysium.pk}/sheets/").status_code == 403
