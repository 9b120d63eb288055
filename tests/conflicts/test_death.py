"""Death is one fact, wherever it is recorded."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied

from characters.models import Character, Hold, Status
from chronicles.core.errors import Conflict
from conflicts.models import Activation, Attention, Condition, Deed, StatusChange
from conflicts.services import activations, combat, conditions
from conflicts.services.night import end_night
from conflicts.services.status import set_status
from disciplines.models import DowntimeAction
from disciplines.queries.budget import open_budgets
from disciplines.services import actions, drinks
from disciplines.services.learning import approve_learning, withdraw_learning
from exchange.services import books
from exchange.services.archive.upgrades import upgrade
from tests.cast import Api, signed_in, xp_of
from tests.conflicts.night import how_it_ended
from tests.disciplines.downtime import learn, open_period, status_of

WAYS = {
    "sheet": lambda n, x: signed_in(n.storyteller).post(n.url("status", x.pk), {"status": "dead"}),
    "api": lambda n, x: Api(n.storyteller).patch(f"characters/{x.pk}/", status="dead"),
    "scene": lambda n, x: signed_in(n.storyteller).post(
        n.url("add-condition", x.pk), {"condition": "Dead"}
    ),
    "condition": lambda n, x: Api(n.storyteller).post(
        f"characters/{x.pk}/conditions/", condition="dead"
    ),
}


def state(night, character):
    """The status and the Conditions, as a program reads them."""
    api = Api(night.storyteller)
    path = f"characters/{character.pk}/"
    found = api.get(path + "conditions/").json()["results"]
    return api.get(path).json()["status"], [x["condition"] for x in found]


def pending_lesson(night):
    open_period(night)
    night.award(night.mateo, 30)
    return learn(night.mateo, "dominate", "cloud-memory")


@pytest.mark.parametrize("way", WAYS)
def test_a_death_settles_all_that_waits_on_him_and_can_be_undone(night, way):
    mateo = night.mateo
    lesson = pending_lesson(night)
    form = night.use(mateo, "shapechange").effects.get()
    night.dominate(night.isolde, night.jenny)
    his = night.dominate(mateo, night.jenny, "compel")
    asked = night.use(mateo, "entrancement", night.jenny, by=night.other)
    at_him = night.use(night.isolde, "entrancement", mateo, by=night.player)
    at_both = night.use(night.isolde, "entrancement", mateo, night.jenny, by=night.player)
    combat.set_order(night.storyteller, night.scene, {night.isolde: 9, mateo: 7, night.jenny: 5})
    attention = Attention.objects.current().count()

    assert WAYS[way](night, mateo).status_code < 400
    death = night.last_deed()
    assert (state(night, mateo), death.text) == (("dead", ["dead"]), "Mateo died")
    assert status_of(lesson, asked, at_him, at_both) == [*["withdrawn"] * 3, "pending"]
    assert (night.offers(), how_it_ended(form), how_it_ended(his)) == ([], "condition", None)
    assert not Attention.objects.current().filter(character=mateo).exists()
    seen = Api(night.player).get(f"scenes/{night.scene.pk}/").json()
    assert str(mateo.pk) not in str(seen)
    assert combat.advance(night.storyteller, night.scene).count == 5
    with pytest.raises(Conflict):
        activations.allow(night.storyteller, asked)

    night.undo(death)
    assert (state(night, mateo), status_of(asked, at_him)) == (("active", []), ["pending"] * 2)
    assert (len(night.offers()), how_it_ended(form)) == (1, None)
    assert Attention.objects.current().count() == attention
    assert combat.go_back(night.storyteller, night.scene).count == 7


@pytest.mark.parametrize("way", WAYS)
def test_lifting_the_condition_and_the_sheets_button_both_bring_him_back(night, way):
    WAYS[way](night, night.mateo)
    path = f"characters/{night.mateo.pk}/conditions/{Condition.objects.get().pk}/"
    assert Api(night.other).send("DELETE", path).status_code == 403
    assert Api(night.storyteller).send("DELETE", path).status_code == 204
    assert state(night, night.mateo) == ("active", [])
    night.undo()
    assert state(night, night.mateo) == ("dead", ["dead"])
    set_status(night.storyteller, night.mateo, Status.ACTIVE)
    assert state(night, night.mateo) == ("active", [])


def test_a_player_takes_back_only_a_death_that_they_recorded(night):
    death = conditions.add_condition(night.other, night.mateo, "dead")
    assert state(night, night.mateo) == ("dead", ["dead"])
    conditions.lift_condition(night.other, death)
    assert state(night, night.mateo) == ("active", [])


def test_a_death_is_not_undone_past_a_later_change_of_status(night):
    set_status(night.storyteller, night.mateo, Status.DEAD)
    death = night.last_deed()
    set_status(night.storyteller, night.mateo, Status.RETIRED)
    with pytest.raises(Conflict, match="Mateo retired"):
        night.undo(death)
    night.undo()
    assert state(night, night.mateo) == ("dead", ["dead"])


def test_the_end_of_the_night_raises_nobody(night):
    death = conditions.add_condition(night.storyteller, night.mateo, "dead")
    assert str(death.pk) not in signed_in(night.storyteller).get(night.url("end-night")).text
    end_night(night.storyteller, drop=[death.pk])
    assert state(night, night.mateo) == ("dead", ["dead"])


def test_the_dead_clash_only_through_what_they_left(night):
    his = night.dominate(night.mateo, night.jenny)
    set_status(night.storyteller, night.mateo, Status.DEAD)
    hers = {"character": night.isolde, "power": "compel"}

    def clash(**side):
        sides = [hers, {"character": night.mateo, **side}]
        return Api(night.storyteller).post("clashes/", contestants=sides, wait=True)

    assert clash(power="compel").status_code == 400
    assert clash(effect=his).json()["contestants"][1]["present"] is False


@pytest.mark.parametrize("source", ["database", "export"])
def test_the_first_releases_dead_condition_becomes_a_death(night, source):
    lesson = pending_lesson(night)
    asked = night.use(night.mateo, "entrancement", night.jenny, by=night.other)
    old = conditions.add_condition(night.storyteller, night.mateo, "prone")
    lifted = conditions.add_condition(night.storyteller, night.isolde, "prone")
    conditions.lift_condition(night.storyteller, lifted)
    Condition.objects.update(slug="dead")
    if source == "database":
        import_module("conflicts.migrations.0003_one_death").apply_deaths(apps, None)
    else:
        upgrade(night.admin, 1)
    assert list(Character.objects.filter(status=Status.DEAD)) == [night.mateo]
    assert (status_of(lesson, asked), Hold.objects.count()) == (["withdrawn"] * 2, 0)
    assert StatusChange.objects.get().deed == old.began_by
    night.undo(old.began_by)
    assert state(night, night.mateo) == ("active", [])
    assert Activation.objects.pending().get() == asked


@pytest.mark.parametrize(("left", "offered"), [(False, False), (True, True)])
def test_the_sheet_offers_staff_an_invite_whenever_it_can_be_claimed(night, left, offered):
    if left:
        night.other.left_at = night.scene.created_at
        night.other.save()
    page = signed_in(night.storyteller).get(night.url("sheet", night.mateo.pk))
    assert ("Invite a player" in page.text) == offered


def test_a_players_own_death_frees_him_of_nothing_once_he_takes_it_back(night):
    gaze = night.attend(night.isolde, night.mateo)
    conditions.lift_condition(
        night.other, conditions.add_condition(night.other, night.mateo, "dead")
    )
    assert Attention.objects.current().get() == gaze


def test_a_player_cannot_come_out_of_retirement_by_dying(night):
    set_status(night.storyteller, night.mateo, Status.RETIRED)
    with pytest.raises(PermissionDenied):
        conditions.add_condition(night.other, night.mateo, "dead")


def test_a_death_that_staff_confirm_is_no_longer_the_players_to_lift(night):
    death = conditions.add_condition(night.other, night.mateo, "dead")
    set_status(night.storyteller, night.mateo, Status.DEAD)
    with pytest.raises(PermissionDenied):
        conditions.lift_condition(night.other, death)


def test_a_page_left_open_does_not_retire_the_dead(night):
    client = signed_in(night.storyteller)
    (shown,) = night.mateo.status_shown
    assert f'name="shown" value="{shown}"' in client.get(night.url("sheet", night.mateo.pk)).text
    set_status(night.storyteller, night.mateo, Status.DEAD)
    client.post(night.url("status", night.mateo.pk), {"status": "retired", "shown": shown})
    assert state(night, night.mateo) == ("dead", ["dead"])


def test_the_dead_do_not_watch_the_scene(night):
    def watches():
        page = signed_in(night.other).get(night.url("tonight")).text
        return night.scene.name in page, len(Api(night.other).get("scenes/").json()["results"])

    night.scene.presences.filter(character__player=night.other).exclude(
        character=night.mateo
    ).delete()
    assert watches() == (True, 1)
    set_status(night.storyteller, night.mateo, Status.DEAD)
    assert watches() == (False, 0)


def test_what_was_pending_for_those_whom_the_first_release_retired_is_withdrawn(night):
    lesson = pending_lesson(night)
    asked = night.use(night.mateo, "entrancement", night.jenny, by=night.other)
    Character.objects.filter(pk=night.mateo.pk).update(status=Status.RETIRED)
    upgrade(night.admin, 1)
    assert (status_of(lesson, asked), Hold.objects.count()) == (["withdrawn"] * 2, 0)


def test_a_withdrawn_character_holds_nobodys_gaze(night):
    night.attend(night.mateo, night.isolde)
    Character.objects.filter(pk=night.mateo.pk).update(provisional=True)
    books.withdraw(night.storyteller, [night.mateo.pk])
    assert not Attention.objects.current().exists()


def test_undoing_a_death_gives_back_all_her_downtime(night):
    lesson = pending_lesson(night)
    drink = drinks.log_drink(night.other, night.mateo, night.isolde)
    waiting, held = (
        actions.submit_action(night.other, actions.save_action(night.other, night.mateo, text))
        for text in ("Hunt", "Spy")
    )
    actions.answer_action(night.storyteller, held, "You are seen", hold=True)
    before = xp_of(night.mateo), open_budgets(night.mateo)
    conditions.add_condition(night.other, night.mateo, "dead")
    assert status_of(lesson, drink, waiting, held) == ["withdrawn"] * 4
    night.undo()
    assert status_of(lesson, drink, waiting, held) == [*["pending"] * 3, "held"]
    assert (xp_of(night.mateo), open_budgets(night.mateo)) == before
    assert DowntimeAction.objects.held().get().decided_by == night.storyteller
    assert approve_learning(night.storyteller, lesson).status == "approved"


def test_undoing_a_teachers_death_brings_back_her_lesson_unless_it_was_asked_again(night):
    open_period(night)
    pupil = night.vampire("Ann", "brujah", night.watcher, xp=50)

    def ask(teacher):
        drinks.log_drink(night.storyteller, pupil, teacher, "oblivion", override="Yes")
        return learn(pupil, "oblivion", "shadow-cloak", teacher=teacher)

    lesson = ask(night.isolde)
    set_status(night.storyteller, night.isolde, Status.DEAD)
    death = night.last_deed()
    assert status_of(lesson) == ["rejected"]
    again = ask(night.mateo)
    with pytest.raises(Conflict, match="Ann has since used"):
        night.undo(death)
    withdraw_learning(night.watcher, again)
    night.undo(death)
    assert (status_of(lesson, again), Hold.objects.count()) == (["pending", "withdrawn"], 1)


def test_undoing_a_return_adds_no_line_and_lets_the_death_be_undone(night):
    set_status(night.storyteller, night.mateo, Status.DEAD)
    death = night.last_deed()
    set_status(night.storyteller, night.mateo, Status.ACTIVE)
    night.undo()
    assert state(night, night.mateo) == ("dead", ["dead"])
    assert list(Deed.objects.filter(text="Mateo died")) == [death]
    night.undo(death)
    assert state(night, night.mateo) == ("active", [])


def test_what_she_began_after_a_return_that_is_undone_can_be_brought_back(night):
    open_period(night)
    for status in (Status.RETIRED, Status.ACTIVE):
        set_status(night.storyteller, night.mateo, status)
    hunt = actions.submit_action(night.other, actions.save_action(night.other, night.mateo, "Hunt"))
    night.undo()
    assert (state(night, night.mateo), status_of(hunt)) == (("retired", []), ["withdrawn"])
    night.undo()
    assert (state(night, night.mateo), status_of(hunt)) == (("active", []), ["pending"])
