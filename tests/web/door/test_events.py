from datetime import UTC, date, datetime, time, timedelta

import pytest
import time_machine
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar

from characters.models import Character
from characters.services import claims, games
from chronicles.models import Member
from chronicles.services.deletion import delete_account
from conflicts.services.night import end_night
from tests.access.reading import text_of
from tests.cast import Api, refusal_codes, signed_in, xp_of
from tests.disciplines.downtime import open_period
from tests.exchange.bring import upload
from web.common.tags import markdown

VETERAN = b"Name,Clan,Blood Potency,Potence,Strength,XP earned,XP left\nLord Ash,Brujah,4,5,5,140,9"


def game_in(cast, days, **fields):
    today = timezone.localdate(timezone=cast.chronicle.zone)
    return games.schedule_game(cast.storyteller, "Court", today + timedelta(days), **fields)


def event_of(member, game):
    content = Api(member).get(f"games/{game.pk}/calendar/").content
    (event,) = Calendar.from_ical(content).walk("VEVENT")
    return event


def test_a_game_runs_past_midnight_and_through_a_change_of_the_clocks(cast):
    times = {"start_time": time(20), "end_time": time(4)}
    game = games.schedule_game(cast.storyteller, "Court", date(2030, 10, 26), **times)
    event = event_of(cast.player, game)
    assert event.start == datetime(2030, 10, 26, 18, tzinfo=UTC)
    assert event.end - event.start == timedelta(hours=9)
    assert (
        Api(cast.player).get(f"games/{game.pk}/").json()["ends_at"] == "2030-10-27T04:00:00+01:00"
    )
    assert Api(cast.storyteller).patch(f"games/{game.pk}/", start_time=None).status_code == 400


def test_a_calendar_takes_a_changed_game_as_a_later_revision(cast):
    game = game_in(cast, 3, start_time=time(20))
    first = event_of(cast.player, game)
    assert (first["sequence"], first["status"]) == (0, "CONFIRMED")
    assert first["last-modified"].dt == game.created_at.replace(microsecond=0)
    with time_machine.travel(timezone.now() + timedelta(hours=1)):
        games.change_game(cast.storyteller, game, staff_notes="A trap", start_time=time(20))
        assert event_of(cast.player, game)["sequence"] == 0
        games.change_game(cast.storyteller, game, start_time=time(21))
        moved = event_of(cast.player, game)
        assert Api(cast.admin).patch("", time_zone="Europe/London").status_code == 200
    assert (moved["uid"], moved["sequence"]) == (first["uid"], 1)
    assert moved["last-modified"].dt > first["last-modified"].dt
    assert event_of(cast.player, game)["sequence"] == 2


def test_a_game_with_no_end_takes_up_an_evening_in_the_calendar(cast):
    event = event_of(cast.player, game_in(cast, 3, start_time=time(20)))
    assert event.end - event.start == timedelta(hours=4)


def test_text_stays_text_in_the_calendar_file(cast):
    text = "a;b,c\\Nd\\n\nEND:VEVENT\nBEGIN:VEVENT\nATTENDEE:é" * 9
    game = game_in(cast, 3, description=text, venue="x\rURL:y\x1b", staff_notes="Secret")
    event = event_of(cast.player, game)
    assert (event["description"].replace("\N{WORD JOINER}", ""), event["location"]) == (
        text,
        "xURL:y",
    )
    assert {*event} == {"UID", "DTSTAMP", "DTSTART", "DTEND", "URL", "SUMMARY"} | {
        "LOCATION",
        "DESCRIPTION",
        "SEQUENCE",
        "LAST-MODIFIED",
        "STATUS",
    }
    assert (event.start, event.end) == (game.date, game.date + timedelta(1))


@pytest.mark.parametrize(
    "text", ["<b onclick=x>", "[a](javascript:x)", "![a](https://a.example/a.png)", "<script>\n"]
)
def test_markdown_lets_in_no_html_script_or_image(text):
    assert not any(x in markdown(text) for x in ("<b", "<script", "<img", 'href="javascript'))
    assert "<h3>A</h3>\n<p><strong>b</strong>" in markdown(f"# A\n**b** {text}")


def test_a_member_has_one_rsvp_which_staff_see(cast):
    game = game_in(cast, 3)
    api = Api(cast.player)
    (
        api.post(f"games/{game.pk}/rsvp/", answer="maybe"),
        api.post(f"games/{game.pk}/rsvp/", answer="yes"),
    )
    answers = [
        Api(x).get(f"games/{game.pk}/rsvps/").json()["results"] for x in (cast.admin, cast.other)
    ]
    assert answers == [[{"member": str(cast.player.pk), "answer": "yes"}], []]
    assert "1 coming, 0 maybe" in signed_in(cast.other).get(cast.url("game", game.pk)).text
    assert api.post(f"games/{game_in(cast, -3).pk}/rsvp/", answer="yes").status_code == 409


def test_a_report_is_its_writers_and_the_staffs_and_keeps_its_game(cast):
    game = game_in(cast, -1, staff_notes="The cellar", recap="A quiet night")
    api = Api(cast.player)
    api.post(f"games/{game.pk}/report/", text="I lied")
    for member, expected in (
        (cast.player, [1, 0, 1]),
        (cast.other, [0, 0, 1]),
        (cast.admin, [1, 1, 1]),
    ):
        page = signed_in(member).get(cast.url("game", game.pk)).text
        assert [x in page for x in ("I lied", "The cellar", "A quiet night")] == expected
    assert "staff_notes" not in api.get(f"games/{game.pk}/").json()
    assert Api(cast.admin).send("DELETE", f"games/{game.pk}/").status_code == 409
    assert api.post(f"games/{game_in(cast, 2).pk}/report/", text="Soon").status_code == 409
    api.post(f"games/{game.pk}/report/", text="")
    assert not game.reports.exists()


def test_the_door_sets_starting_vitae_and_shows_a_note_until_it_is_ticked(requiem):
    odile = requiem.vampire("Odile", "mekhet", requiem.player)
    game = game_in(requiem, 0)
    api = Api(requiem.storyteller)
    client = signed_in(requiem.storyteller)
    note = api.post("door-notes/", character=odile, text="The letter").json()
    client.post(requiem.url("check-in", game.pk, odile.pk))
    client.post(requiem.url("door-fuel", game.pk, odile.pk), {"level": 4})
    page = client.get(requiem.url("door-row", game.pk, odile.pk)).text
    assert ("starts with Vitae 4" in page, "The letter" in page) == (True, True)
    api.post(f"door-notes/{note['id']}/tick/")
    assert "The letter" not in client.get(requiem.url("door", game.pk)).text


def test_a_visitor_plays_with_their_sheet_outside_the_xp_and_the_audit(cast):
    game = game_in(cast, 0, xp=500)
    api = Api(cast.storyteller)
    made = api.client.post(f"{api.base}visitors/", {"game": game.pk, "file": upload(VETERAN)})
    ash = Character.objects.get(pk=made.json()["character"])
    assert (ash.is_active, ash.sheet.dots("potence"), ash.attendance.count()) == (True, 5, 1)
    api.patch(f"characters/{ash.pk}/", player="pia")
    games.check_in(cast.storyteller, tomorrow := game_in(cast, 1, xp=500), ash)
    open_period(cast)
    award = api.post("awards/", characters=[ash], amount=1, reason="Fine", override="I may")
    spend = api.post("learning/", character=ash, trait="skill:brawl", override="I may")
    assert refusal_codes(award) == refusal_codes(spend) == {"visitor"}
    assert xp_of(ash) == (0, 0, 0, 0)
    assert Api(cast.player).patch(f"characters/{ash.pk}/", visitor=False).status_code == 403
    assert Api(cast.admin).get("audit/").json()["findings"] == []
    end_night(cast.storyteller)
    assert Character.objects.get(pk=ash.pk).is_active
    games.undo_check_in(cast.storyteller, tomorrow, ash)
    end_night(cast.storyteller)
    assert Character.objects.get(pk=ash.pk).status == "retired"


def test_making_somebody_a_visitor_is_logged_and_ends_no_finding_for_good(cast):
    kit = cast.vampire("Kit", "caitiff", cast.player)
    Character.objects.filter(pk=kit.pk).update(traits=kit.traits | {"discipline:auspex": 3})
    api = Api(cast.admin)
    found = []
    for visitor in (True, False):
        api.patch(f"characters/{kit.pk}/", visitor=visitor)
        found.append(bool(api.get("audit/").json()["findings"]))
    assert found == [False, True]
    assert cast.chronicle.log.filter(text="made Kit a visitor").exists()


def test_a_visitor_with_a_name_and_a_few_pools(cast):
    game = game_in(cast, 0)
    client = signed_in(cast.storyteller)
    typed = {"name": "Ash", "physical": 7, "social": 2, "mental": 10, "potency": 2}
    typed |= {"discipline:auspex": 2, "powers": "heightened-senses", "disciplines": "Vicissitude 1"}
    page = client.post(cast.url("visitor", game.pk), typed, follow=True).text
    sheet = game.attendance.get().character.sheet
    pairs = (("strength", "brawl"), ("charisma", "persuasion"), ("wits", "occult"))
    assert [sheet.rating(f"attribute:{a}") + sheet.rating(f"skill:{b}") for a, b in pairs] == [
        7,
        2,
        10,
    ]
    assert (sheet.dots("auspex"), sheet.rating("power:heightened-senses")) == (2, 1)
    assert "“Vicissitude” is not known here" in page
    two = {"upload": "", "file": upload(VETERAN + b"\nAnn,Brujah,1,1,1,0,0")}
    assert "one character" in client.post(cast.url("visitor", game.pk), two).text
    assert Character.objects.count() == 1


def test_every_power_that_can_be_ticked_reaches_a_visitors_sheet(cast, requiem):
    for club in (cast, requiem):
        game = game_in(club, 0)
        typed = {"name": "Ash", "physical": 5, "social": 5, "mental": 5, "potency": 1}
        typed["powers"] = powers = list(club.storyteller.rules.powers)
        signed_in(club.storyteller).post(club.url("visitor", game.pk), typed)
        sheet = game.attendance.get().character.sheet
        assert [x for x in powers if not sheet.rating(f"power:{x}")] == []


def test_tonight_says_when_the_night_has_ended(cast):
    client = signed_in(cast.storyteller)
    assert "Dawn at" in client.get(cast.url("tonight")).text
    end_night(cast.storyteller)
    assert "Dawn at" not in client.get(cast.url("tonight")).text


def test_an_invite_shows_the_chronicles_page(cast):
    Api(cast.storyteller).patch("introduction/", conduct="**Ask** first")
    page = Client().get(reverse("join", args=[claims.invite(cast.storyteller).code])).text
    assert "<strong>Ask</strong> first" in page


def test_a_badge_prints_a_preferred_name_which_goes_with_the_account(cast):
    cast.vampire("Isolde", "ventrue", cast.player)
    Api(cast.player).post("members/profile/", preferred_name="Robin", pronouns="they/them")
    assert "Robin (they/them)" in text_of(Api(cast.admin).get("paper/?document=badges").content)
    cast.player.user.set_password("a long password")
    cast.player.user.save()
    delete_account(cast.player.user, "a long password")
    assert Member.objects.get(pk=cast.player.pk).address == "a former member"
