"""A month of the sample chronicles' story, in mid-flow."""

from typing import Any

from characters.models import Character
from demo.troupe import Troupe, player_of
from disciplines.models import DowntimeAction
from disciplines.services import actions, casework
from rulebook.story.casework import backgrounds
from story.models import Notice
from story.services import memories, notices, plots


def _act(who: Character, kind: str, text: str, **plan: Any) -> DowntimeAction:
    player = player_of(who)
    return actions.submit_action(player, actions.save_action(player, who, text, kind=kind, **plan))


def _rumour(
    troupe: Troupe, to: dict[str, object], text: str, truth: str, hold: bool = False
) -> Notice:
    source = troupe.others[2].name
    return notices.write_notice(troupe.storyteller, to, hold, text=text, truth=truth, source=source)


def earlier(troupe: Troupe) -> None:
    """What the demo player's character knows, and one thing that she only believes."""
    staff = troupe.storyteller
    hero = troupe.played[0]
    text = "A man named Holt is buying old houses, and pays after dark."
    heard = _rumour(troupe, {"characters": [hero.pk]}, text, "Holt is the Sheriff’s ghoul.")
    notices.mark_read(troupe.player, heard)
    followed = hero.downtime_actions.filter(status=DowntimeAction.Status.ANSWERED).earliest(
        "created_at"
    )
    believes = "He goes nowhere but Elysium and home."
    truth = "He caught her at the gate."
    memories.alter_memory(staff, hero, followed.pk, believes, truth, troupe.others[1])


def this_month(troupe: Troupe) -> None:
    staff = troupe.storyteller
    played = troupe.played
    sheriff = troupe.others[1]
    hero = played[0]
    owned = backgrounds(staff.rules, played[0].sheet)
    spent = dict(list(owned.items())[:1])
    asked = _act(
        hero, "Investigate", "I find out who is behind Holt.", subject="Holt", backgrounds=spent
    )
    casework.comment(staff, asked, "If she gets close, the Sheriff hears of it.", staff_only=True)
    casework.comment(staff, asked, "Whom do you send, or do you go yourself?")
    casework.assign_action(staff, asked, staff)
    rival = _act(played[10], "Influence", "I outbid Holt for the corner house.", subject="Holt")
    actions.answer_action(staff, rival, "You win it. The cellar has been bricked up.", hold=True)
    _act(
        played[11],
        "Patrol",
        "We watch the Sheriff’s door in turns.",
        target=sheriff,
        helpers=[hero.pk],
    )
    sent = _rumour(
        troupe, {"everyone": True}, "The Prince has not fed in a month.", "He has fed too well."
    )
    text = "Somebody is asking the homeless about tunnels."
    held = _rumour(troupe, {"having": {"skill:streetwise": 1}}, text, "Holt is.", hold=True)
    plot = plots.create_plot(
        staff,
        name="The empty houses",
        text="The Sheriff buys a way under Elysium, **one cellar at a time**, through Holt.",
        characters=[sheriff.pk, hero.pk, played[10].pk],
        actions=[asked.pk, rival.pk],
        notices=[sent.pk, held.pk],
    )
    plots.add_note(staff, plot, "Three houses bought. He needs five.")
    plots.create_plot(
        troupe.admin,
        name="A debt called in",
        text="The storyteller’s own character is in this one, so it is hidden from her.",
        characters=[played[-1].pk],
        hidden_from=[staff.pk],
    )
    plots.create_plot(
        staff, name="The visitor’s errand", state="idea", text="Why has he really come?"
    )
