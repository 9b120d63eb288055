"""A phone comes back into signal."""

from datetime import timedelta

import pytest
from django.utils import timezone

from characters.services.games import schedule_game
from chronicles.models import Change, Member
from conflicts.models import Activation, Deed
from conflicts.services import combat, conditions, effects, trackers
from conflicts.services.night import end_night
from conflicts.services.status import set_status
from disciplines.models import DowntimeAction, Period
from story.models import PhoneRecord
from story.services.phones import note_pack
from story.services.records import MAX_BATCH, apply_all_anyway, apply_anyway
from tests.cast import Api, as_posted, signed_in, xp_of
from tests.conflicts.night import EVENING
from tests.exchange.bring import bring
from tests.exchange.test_archive import empty
from tests.web.night.phones import Phone

HOUR = timedelta(hours=1)


@pytest.fixture
def sam(night, clock):
    clock.shift(3 * HOUR)
    return Phone(night.storyteller)


def hurt(phone, character, amount=1, ago=10):
    return phone.record("wound", ago, character=character, amount=amount, kind="normal")


def wounds(character):
    character.refresh_from_db()
    return character.trackers.get("normal", 0)


def minutes_ago():
    return [(timezone.now() - x.at) / timedelta(minutes=1) for x in PhoneRecord.objects.all()]


def test_wounds_add_up_and_a_key_takes_effect_once(night, sam):
    ada = Phone(night.admin)
    first = hurt(sam, night.isolde)
    hurt(ada, night.isolde, 2, ago=20)
    assert sam.outcomes() + ada.outcomes() == ["applied", "applied"]
    assert [x["outcome"] for x in sam.post([first, first])] == ["applied", "applied"]
    assert wounds(night.isolde) == 3


def test_two_phones_that_checked_one_person_in_pay_her_once(night, sam):
    game = schedule_game(night.storyteller, "Elysium", EVENING.date(), xp=300)
    door = Phone(night.join("dora", door=True))
    end_night(night.storyteller)
    for phone in (sam, door):
        phone.record("check-in", 100, game=game, character=night.isolde)
        phone.record("paid", 100, game=game, character=night.isolde)
        assert phone.outcomes() == ["applied", "applied"]
    assert xp_of(night.isolde)[0] == 3
    assert game.fees.count() == 1


def test_a_wrong_clock_is_corrected_but_never_into_the_future(night, sam):
    sam.wrong_by = -9 * HOUR
    hurt(sam, night.isolde, ago=30)
    hurt(sam, night.isolde, ago=-2)
    sam.send()
    assert minutes_ago() == [30, 0]


@pytest.mark.parametrize(
    ("days", "is_put_right", "expected"),
    [(20_000, False, [60, 20]), (3, False, [60, 20]), (20_000, True, [60, 60])],
)
def test_a_clock_that_a_dead_battery_reset_half_way(night, sam, days, is_put_right, expected):
    hurt(sam, night.isolde, ago=60)["offset"] = 0
    sam.wrong_by = -timedelta(days=days)
    hurt(sam, night.isolde, ago=20)["offset"] = 0
    if is_put_right:
        sam.wrong_by = timedelta(0)
    assert sam.outcomes() == ["applied", "applied"]
    assert minutes_ago() == expected


def test_a_time_that_cannot_be_true_is_never_put_before_the_phones_last_report(night, sam, clock):
    hurt(sam, night.isolde, ago=60)
    sam.send()
    end_night(night.storyteller)
    clock.shift(HOUR)
    sam.send()
    clock.shift(HOUR)
    hurt(sam, night.isolde, ago=-300)
    assert sam.outcomes() == ["applied"]
    assert minutes_ago() == [180, 60]


def test_a_slow_line_does_not_turn_two_records_round(night, sam, clock):
    sam.record("condition", 10, character=night.isolde, condition="prone")
    sam.record("lift", 9.9, character=night.isolde, condition="prone")
    sam.wrong_by = -timedelta(seconds=40)  # as it seems to the server
    sam.send(most=1)
    sam.wrong_by = timedelta(0)
    sam.send()
    assert not night.isolde.conditions.current()


def test_what_cannot_be_read_is_held_and_the_rest_of_its_batch_applied(night, sam):
    sam.record("note", text="No time at all")["at"] = "last night"
    sam.record("prophecy", text="From a newer page")
    sam.record("wound", character=night.isolde, amount="many", kind="normal")
    sam.record("wound", character=night.isolde, amount=1, kind="normal", limb="left")
    sam.record("note", text="x" * 60_000)
    sam.record("note")["facts"] = [1, 2]
    sam.record("note", text="A \0 in the text")
    assert sam.outcomes() == ["held"] * 6 + ["applied"]
    page = signed_in(night.storyteller).get(night.url("phone-records")).text
    assert "From a newer page" in page
    assert "nobody knows when" in page


def test_a_step_that_meets_its_limit_is_applied_and_names_its_tracker(night, sam):
    sam.record("tracker", character=night.isolde, tracker="willpower", step=1)
    assert sam.outcomes() == ["applied"]
    assert night.last_deed().text == "Isolde: no change to Willpower"


def test_a_batch_has_a_limit(night, sam):
    records = [hurt(sam, night.isolde) for _ in range(MAX_BATCH + 1)]
    assert sam.api.post("night/records/", records=records).status_code == 400


def test_a_power_that_arrives_after_dawn_is_still_paid_for(night, sam, clock):
    sam.record("power", character=night.mateo, power="shapechange", rouse_failures=1)
    clock.shift(12 * HOUR)
    assert sam.outcomes() == ["applied"]
    assert night.level(night.mateo, "hunger") == 2


def test_the_servers_dice_fall_the_same_when_a_record_is_applied_again(night, sam, monkeypatch):
    monkeypatch.undo()  # real dice
    for ago in range(5, 0, -1):
        sam.record("power", ago, character=night.mateo, power="shapechange")
        sam.record("tracker", ago, character=night.mateo, tracker="hunger", step=-1)
    sam.send()
    paid = [x.paid for x in Activation.objects.all()]
    ada = Phone(night.admin)
    hurt(ada, night.mateo, ago=30)
    ada.send()
    assert [x.paid for x in Activation.objects.all()] == paid


def test_a_record_that_was_undone_or_built_on_is_not_applied_again(night, sam):
    hurt(sam, night.isolde)
    sam.record("condition", 9, character=night.isolde, condition="prone")
    sam.send()
    night.undo(PhoneRecord.objects.get(kind="wound").deed)
    conditions.lift_condition(night.storyteller, night.isolde.conditions.get())
    hurt(sam, night.isolde, 2, ago=30)
    sam.send()
    assert wounds(night.isolde) == 2
    assert not night.isolde.conditions.current()


@pytest.mark.parametrize("since", ["death", "end", "demotion", "removal"])
def test_what_meets_a_change_since_is_held_until_a_storyteller_applies_it(night, sam, since):
    hurt(sam, night.isolde)
    hers = Member.objects.filter(pk=night.storyteller.pk)
    {
        "death": lambda: set_status(night.admin, night.isolde, "dead"),
        "end": lambda: end_night(night.admin),
        "demotion": lambda: hers.update(role="player"),
        "removal": lambda: hers.update(left_at=timezone.now()),
    }[since]()
    (answer,) = sam.send()
    assert answer["outcome"] == "held"
    assert answer["reason"]
    assert not Deed.objects.filter(text__contains="took 1")

    ada = Api(night.admin)
    (held,) = ada.get("phone-records/?outcome=held").json()["results"]
    assert ada.post(f"phone-records/{held['id']}/apply/").json()["outcome"] == "applied"
    assert ada.post(f"phone-records/{held['id']}/apply/").status_code == 409
    assert Deed.objects.filter(text__contains="took 1").count() == 1


def test_what_she_did_before_she_died_can_be_applied(night, sam):
    sides = [{"character": x, "power": "mesmerize"} for x in (night.isolde, night.mateo)]
    used = {"power": "mesmerize", "targets": [night.wren], "succeeded": True}
    sam.record("power", 20, character=night.isolde, **used)
    sam.record(
        "challenge", 15, character=night.isolde, target=night.wren, attack="brawl", throw="win"
    )
    sam.record("clash", 10, contestants=sides, winner=night.isolde)
    set_status(night.admin, night.isolde, "dead")
    assert {x["reason"] for x in sam.send()} == {"Isolde has died."}
    assert apply_all_anyway(night.admin, [x.pk for x in PhoneRecord.objects.all()]) == []
    assert night.effects() == [("mesmerize", "Isolde", "Wren")]
    assert night.person(night.isolde).character.is_dead


def test_a_death_that_arrives_late_has_the_later_blows_held(night, sam):
    hurt(sam, night.isolde)
    sam.send()
    ada = Phone(night.admin)
    ada.record("condition", 20, character=night.isolde, condition="dead")
    assert ada.outcomes() == ["applied"]
    assert PhoneRecord.objects.held().get().kind == "wound"
    assert "Isolde died · " in signed_in(night.admin).get(night.url("phone-records")).text
    assert "recorded with no signal" in sam.api.get("inbox/").json()["results"][0]["text"]


def test_a_narrator_records_in_her_scene_and_no_further(night, sam, clock):
    nora = night.join("nora", narrator=True)
    night.scene.narrators.create(chronicle=night.chronicle, member=nora)
    clock.shift(HOUR)
    phone = Phone(nora)
    hurt(phone, night.isolde)
    hurt(phone, night.vampire("Elsewhere", "brujah"))
    phone.record("note", text="They left by the window")
    assert phone.outcomes() == ["applied", "held", "applied"]


def test_a_player_learns_nothing_of_somebody_hidden(night, sam):
    hidden = night.vampire("Secret", "brujah")
    set_status(night.storyteller, hidden, "dead")
    pia = Phone(night.player)
    hurt(pia, hidden)
    hurt(pia, night.scene.pk)  # nobody at all
    first, second = pia.send()
    assert first["reason"] == second["reason"]
    assert "Secret" not in signed_in(night.player).get(night.url("phone-records")).text


def test_a_player_cannot_heal_her_way_out_of_a_later_torpor(night, sam, clock):
    full = night.level(night.isolde, "health")
    trackers.wound(night.storyteller, night.isolde, full, "normal")
    clock.shift(HOUR)
    trackers.wound(night.storyteller, night.isolde, 1, "aggravated")
    pia = Phone(night.player)
    pia.record("tracker", 30, character=night.isolde, tracker="health", step=1)
    pia.record("tracker", 30, character=night.isolde, tracker="willpower", step=-1)
    assert pia.outcomes() == ["held", "applied"]
    assert night.isolde.conditions.current().get().slug == "torpor"


def test_an_action_that_misses_its_deadline_waits_for_a_storyteller(night, sam, clock):
    now = timezone.now()
    times = {"opens_at": now - HOUR, "closes_at": now + HOUR}
    period = Period.objects.create(chronicle=night.chronicle, name="May", actions=3, **times)
    pia = Phone(night.player)
    pia.record("action", character=night.isolde, text="I call on the Prince")
    assert pia.outcomes() == ["applied"]
    pia.record("action", character=night.isolde, text="I rob the Prince")
    clock.shift(2 * HOUR)
    assert pia.outcomes() == ["held"]
    assert DowntimeAction.objects.count() == 1

    held = PhoneRecord.objects.held().get()
    signed_in(night.storyteller).post(night.url("apply-record", held.pk))
    late = DowntimeAction.objects.get(text="I rob the Prince")
    assert (late.period, late.status) == (period, "pending")


def test_a_storyteller_changes_drops_and_applies_from_her_list(night, sam):
    pia = Phone(night.player)
    for ago in (40, 30, 20, 10):
        hurt(pia, night.mateo, ago=ago)  # not hers
    pia.record("prophecy")
    pia.send()
    first, second, *rest = PhoneRecord.objects.all()
    staff = signed_in(night.storyteller)
    for name in ("home", "tonight", "end-night"):
        assert "5 things recorded with no signal" in staff.get(night.url(name)).text

    url = night.url("change-record", first.pk)
    changes = {"character": night.isolde.pk, "amount": 3}
    staff.post(url, as_posted(staff.get(url).context["form"]) | changes)
    staff.post(night.url("drop-record", second.pk), {"answer": "That was a miss"})
    staff.post(night.url("apply-records"), {"record": [x.pk for x in rest]})
    assert (wounds(night.isolde), wounds(night.mateo)) == (3, 2)
    assert PhoneRecord.objects.held().get().kind == "prophecy"
    assert staff.get(night.url("night-log")).text.count("on the phone of pia") == 3

    player = signed_in(night.player)
    assert "what you recorded with no signal" in player.get(night.url("home")).text
    hers = player.get(night.url("phone-records")).text
    assert "That was a miss" in hers
    assert "Changed and applied" in hers
    staff.post(night.url("put-back-record", second.pk))
    assert PhoneRecord.objects.held().count() == 2


def test_a_record_is_not_moved_to_long_before_it_arrived(night, sam):
    pia = Phone(night.player)
    hurt(pia, night.mateo)  # not hers
    pia.send()
    path = f"phone-records/{PhoneRecord.objects.get().pk}/apply/"
    staff = Api(night.storyteller)
    refused = staff.post(path, at=timezone.now() - timedelta(days=365))
    assert refused.status_code == 400
    assert "Check the date" in refused.text
    assert wounds(night.mateo) == 0
    assert staff.post(path, at=timezone.now() - timedelta(days=20)).json()["outcome"] == "applied"


def test_every_kind_can_be_applied_from_its_form_as_it_stands(night, sam):
    game = schedule_game(night.storyteller, "Elysium", EVENING.date())
    who = {"character": night.isolde}
    sides = [{"character": x, "power": "mesmerize"} for x in (night.isolde, night.mateo)]
    sam.record("check-in", game=game, **who)
    sam.record("paid", game=game, **who)
    sam.record("tracker", tracker="hunger", step=1, **who)
    sam.record("condition", condition="Lovesick", **who)
    sam.record("lift", condition="lovesick", **who)
    sam.record("challenge", target=night.mateo, attack="brawl", throw="tie", **who)
    sam.record("power", power="mesmerize", targets=[night.wren], succeeded=True, **who)
    sam.record("clash", contestants=sides, winner=night.mateo)
    sam.record("boon", creditor=night.isolde, debtor=night.wren, level="minor", secret=True)
    sam.record("note", text="The Prince left early")
    sam.record("action", text="I wait", **who)
    Member.objects.filter(pk=night.storyteller.pk).update(left_at=timezone.now())
    assert set(sam.outcomes()) == {"held"}
    staff = signed_in(night.admin)
    for record in PhoneRecord.objects.all():
        url = night.url("change-record", record.pk)
        assert staff.post(url, as_posted(staff.get(url).context["form"])).status_code == 302
    assert {(x.outcome, bool(x.changed)) for x in PhoneRecord.objects.all()} == {("applied", False)}


def test_end_the_night_names_the_phones_that_have_not_reported(night, sam, clock):
    def named():
        page = signed_in(night.admin).get(night.url("end-night"))
        return [str(x.member) for x in page.context["phones"]]

    changes = Change.objects.count()
    note_pack(night.storyteller, sam.device)
    note_pack(night.player, "hers")
    assert named() == ["sam"]
    sam.send()
    assert named() == []
    assert Change.objects.count() == changes
    clock.shift(timedelta(minutes=3))
    assert "Last heard 3\xa0minutes ago" in signed_in(night.admin).get(night.url("end-night")).text

    clock.shift(HOUR)
    assert named() == ["sam"]
    sam.post([], waiting=2)
    assert "2 records still to send" in signed_in(night.admin).get(night.url("end-night")).text
    sam.send()
    assert named() == []


def test_blows_from_the_cellar_do_not_wear_down_her_defence_in_this_turn(requiem, clock):
    combat.set_order(requiem.storyteller, requiem.scene, {requiem.isolde: 9, requiem.mateo: 5})
    clock.shift(HOUR)
    phone = Phone(requiem.storyteller)
    blow = {"character": requiem.isolde, "target": requiem.mateo, "attack": "brawl"}
    defence = phone.api.post("challenges/preview/", **blow).json()["opposing_pool"]
    phone.record("challenge", 30, **blow, successes=0)
    assert phone.outcomes() == ["applied"]
    assert phone.api.post("challenges/preview/", **blow).json()["opposing_pool"] == defence


@pytest.mark.parametrize(("has_seen_through", "outcome"), [(True, "applied"), (False, "held")])
def test_a_late_power_goes_by_whom_its_user_could_see_then(night, clock, has_seen_through, outcome):
    veil = night.use(night.wren, "unseen-passage").effects.get()
    if has_seen_through:
        night.use(night.selene, "sense-the-unseen")
        night.verdict(night.selene)
    clock.shift(timedelta(minutes=10))
    effects.end_effect(night.storyteller, veil)
    phone = Phone(night.storyteller)
    scrying = {"character": night.selene, "power": "scry-the-soul", "targets": [night.wren]}
    phone.record("power", 5, **scrying, succeeded=True)
    assert phone.outcomes() == [outcome]


def test_an_export_brings_its_held_records_along(night, sam):
    pia = Phone(night.player)
    hurt(pia, night.mateo)
    pia.send()
    copy = empty()
    bring(copy, Api(night.admin).get("exports/").content)
    (held,) = PhoneRecord.objects.waiting_for(copy)
    apply_anyway(copy, held.pk)
    assert wounds(copy.chronicle.characters.get(name="Mateo")) == 1
    assert wounds(night.mateo) == 0
