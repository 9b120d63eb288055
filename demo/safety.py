"""The sample clubs' limits, one confidential report, and a call for a storyteller."""

from chronicles.models import Member
from chronicles.services import concerns
from chronicles.services.safety import accept_conduct, write_record
from conflicts.services.calls import call_storyteller
from demo.troupe import Troupe, player_of


def look_after(troupe: Troupe, holder: Member) -> None:
    players = [player_of(character) for character in troupe.played[:6]]
    for member in (troupe.admin, troupe.storyteller, holder, *players):
        accept_conduct(member)
    contact = "Hanne, my sister: 555 0142"
    write_record(
        players[0], lines=["Harm to children"], veils=["Torture"], emergency_contact=contact
    )
    write_record(players[1], lines=["Spiders"], shared_with=[troupe.storyteller.pk])
    write_record(players[2], veils=["Torture", "Hospitals"], read_by_safety=False)
    text = "Somebody took my arm in the last scene without asking. I would like it to be raised."
    concern = concerns.raise_concern(players[0], text)
    concerns.add_message(holder, concern, "Thank you for telling me. May I speak to them tonight?")
    call_storyteller(players[3], "On the stairs")
