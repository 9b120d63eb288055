from datetime import time, timedelta
from urllib.parse import urlsplit

from django.test import Client
from django.utils import timezone
from icalendar import Calendar

from characters.services import games
from characters.services.inbox import forget_old_news
from chronicles.services.members import remove_member
from conflicts.services.status import set_status
from disciplines.services import actions, periods
from story.services import pings
from story.services.events import reply_to_game
from story.services.notices import write_notice
from story.services.reminders import remind, send_reminders
from tests.cast import Api, signed_in
from tests.disciplines.downtime import open_period, scheme
from tests.smtp import deliver, give_addresses, later
from tests.web.inbox.test_inbox import kinds, news


def told(court, kind, **span):
    """How many rows Pia, Otto and Hana have, after the server has looked twice at that time."""
    with later(**span):
        for _worker in range(2):
            list(send_reminders())
    players = (court.player, court.other, court.harpy)
    return [sum(x["kind"] == kind for x in news(player)) for player in players]


def test_each_player_with_actions_left_is_told_once_by_her_own_deadline(court):
    period = open_period(court, actions=2, days=7)
    court.vampire("Anna", "brujah", court.player)
    scheme(court.isolde)
    for _action in range(2):
        scheme(court.jenny)
    extended = period.closes_at + timedelta(3)
    periods.grant_allowance(court.storyteller, period, court.mateo, closes_at=extended)
    assert told(court, "deadline", days=4, hours=23) == [0, 0, 0]
    assert told(court, "deadline", days=5, hours=1) == [1, 0, 0]
    assert told(court, "deadline", days=8, hours=1) == [1, 1, 0]
    day = extended.astimezone(court.chronicle.zone).day
    assert f" {day} " in news(court.other)[0]["text"]


def test_an_unsent_draft_or_an_extra_action_is_reminded_of_too(court):
    period = open_period(court, actions=1, days=1)
    for character in (court.isolde, court.mateo, court.jenny):
        scheme(character)
    actions.save_action(court.player, court.isolde, "And also")
    periods.grant_allowance(court.storyteller, period, court.mateo, extra_actions=1)
    assert told(court, "deadline", hours=1) == [1, 1, 0]


def test_a_deadline_that_was_missed_while_the_server_was_off_tells_nobody(court):
    open_period(court, days=3)
    assert told(court, "deadline", days=4) == [0, 0, 0]


def test_whoever_has_not_answered_is_asked_once_before_a_game(court):
    day = timezone.localdate() + timedelta(10)
    game = games.schedule_game(court.storyteller, "Court", day, start_time=time(19))
    reply_to_game(court.other, game, "no")
    hours = (game.starts_at - timezone.now()) / timedelta(hours=1)
    assert told(court, "rsvp", hours=hours - 49) == [0, 0, 0]
    assert told(court, "rsvp", hours=hours - 47) == [1, 0, 1]
    assert told(court, "rsvp", hours=hours - 1) == [1, 0, 1]
    reply_to_game(court.player, game, "yes")
    assert kinds(court.player) == []


def test_one_tap_reminds_those_who_have_not_submitted(court):
    period = open_period(court)
    court.vampire("Anna", "brujah", court.player)
    scheme(court.mateo)
    sam = Api(court.storyteller)
    page = signed_in(court.storyteller).get(court.url("period", period.pk)).text
    assert "Remind 2 players" in page
    path = f"periods/{period.pk}/remind/"
    assert [sam.post(path).json() for _tap in range(2)] == [{"reminded": 2}, {"reminded": 0}]
    with later(hours=2):
        assert sam.post(path).json() == {"reminded": 2}
    assert (kinds(court.player), kinds(court.other)) == (["reminder"], [])
    with later(days=8):
        assert sam.post(path).json() == {"reminded": 0}


def test_a_reminder_stays_until_each_of_her_characters_has_submitted(court):
    period = open_period(court)
    anna = court.vampire("Anna", "brujah", court.player)
    remind(court.storyteller, period)
    scheme(anna)
    scheme(court.mateo)
    assert (kinds(court.player), kinds(court.other)) == (["reminder"], [])
    scheme(court.isolde)
    assert kinds(court.player) == []


def test_one_deadline_is_one_unread_line_and_none_once_she_is_dead(court):
    period = open_period(court, days=1)
    remind(court.storyteller, period)
    list(send_reminders())
    assert kinds(court.player) == ["deadline"]
    set_status(court.storyteller, court.isolde, "dead")
    assert "deadline" not in kinds(court.player)


def test_mail_that_still_waits_does_not_go_to_a_member_since_removed(court, settings, mailoutbox):
    settings.SENDS_MAIL = True
    give_addresses()
    remind(court.storyteller, open_period(court))
    with later(minutes=1):
        list(pings.send_word())
        remove_member(court.admin, court.other)
        deliver()
    got = {x.to[0] for x in mailoutbox}
    assert got == {f"{x.user}@example.org" for x in (court.player, court.harpy)}


def test_a_notice_can_go_to_those_who_are_coming(court):
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate() + timedelta(9))
    newcomer = court.join("nina")
    answers = {court.player: "yes", newcomer: "yes", court.other: "maybe"}
    for member, answer in answers.items():
        reply_to_game(member, game, answer)
    write_notice(court.storyteller, {"coming": game.pk}, text="Use the back door")
    got = [kinds(x).count("notice") for x in (*answers, court.harpy)]
    assert got == [1, 1, 0, 0]


def feed_of(member):
    return urlsplit(Api(member).post("calendar/").json()["url"]).path


def test_a_feed_follows_moves_and_cancellations(cast):
    day = timezone.localdate() + timedelta(9)
    moved, cancelled = (
        games.schedule_game(cast.storyteller, name, day, staff_notes="A trap") for name in "AB"
    )
    path = feed_of(cast.player)
    assert len(Calendar.from_ical(Client().get(path).content).events) == 2
    games.change_game(cast.storyteller, moved, date=day + timedelta(1))
    games.remove_game(cast.storyteller, cancelled)
    reply = Client().get(path)
    (event,) = Calendar.from_ical(reply.content).events
    assert (event["uid"], event.start, event["sequence"]) == (str(moved.pk), day + timedelta(1), 1)
    assert "A trap" not in reply.text


def test_a_feed_is_her_own_and_ends_when_she_revokes_it_or_leaves(cast):
    hers, his = (feed_of(x) for x in (cast.player, cast.other))
    assert hers == feed_of(cast.player) != his
    assert hers.split("/")[-1][:-4] not in Api(cast.admin).get("exports/").text
    signed_in(cast.player).post(cast.url("revoke-feed"))
    remove_member(cast.admin, cast.other)
    statuses = [Client().get(x).status_code for x in (hers, his, feed_of(cast.player))]
    assert statuses == [404, 404, 200]


def test_old_news_goes_once_it_is_read_and_a_stale_reminder_counts_as_read(court):
    open_period(court, days=1)
    list(send_reminders())
    write_notice(court.storyteller, {"everyone": True}, text="Hear ye")
    for days in (4, 100):
        with later(days=days):
            forget_old_news()
    assert [x["kind"] for x in news(court.player)] == ["notice"]


def test_whoever_is_checked_in_is_no_longer_asked_whether_she_is_coming(court):
    game = games.schedule_game(court.storyteller, "Court", timezone.localdate() + timedelta(1))
    assert told(court, "rsvp", seconds=1)[0] == 1
    games.check_in(court.storyteller, game, court.isolde)
    assert "rsvp" not in kinds(court.player)
    assert "rsvp" in kinds(court.other)
