"""The sample chronicles' groups, boons and events."""

from datetime import time, timedelta

from django.utils import timezone

from characters.models import Character
from characters.services import games
from chronicles.models import GameDate
from chronicles.services.catalogue import add_listing
from chronicles.services.chronicles import write_introduction
from chronicles.services.members import describe_self
from demo.troupe import Troupe, player_of
from exchange.services import visitors
from rulebook.core.xp import hundredths
from story.models import Boon
from story.services import boons, events, groups, standing

WELCOME = "We meet once a month. Come **in costume** if you can, and early if you are new."
CONDUCT = "- No touching without asking.\n- Anybody may step out of a scene, and need not say why."
RULINGS = "1. A boon counts once it is on the register.\n2. Elysium ends at the cloakroom."
OWN_WORD = {"name": "Cloakroom", "summary": "Where anybody may step out of the game for a while."}


def found_court(troupe: Troupe) -> None:
    """The demo player is the Harpy, so that her pages show what one can do."""
    staff = troupe.storyteller
    played = troupe.played
    others = troupe.others
    write_introduction(staff, welcome=WELCOME, conduct=CONDUCT, rulings=RULINGS)
    add_listing(staff, "terms", OWN_WORD)
    describe_self(troupe.player, preferred_name="Robin", pronouns="they/them")
    holders = (others[0], played[0], others[1], played[-1])
    for place, (name, who) in enumerate(zip(troupe.script["offices"], holders, strict=True)):
        harpy = who == played[0]
        groups.create_group(staff, name=name, kind="office", members=[who.pk], keeps_court=harpy)
        standing.set_standing(troupe.admin, who, 5 - place, reason="By right of office")
    groups.join_from_sheets(staff)
    for place, name in enumerate(troupe.script["coteries"]):
        members = [x.pk for x in played[1 + place : 12 : 3]]
        groups.create_group(staff, name=name, kind="coterie", members=members)
    sworn = [played[0].pk, played[3].pk, others[6].pk]
    about = "They mean to choose the next Prince."
    groups.create_group(
        staff, name="The Ninth Candle", secret=True, members=sworn, description=about
    )
    standing.declare_true_clans(staff)
    for who in played[1:9]:
        standing.set_standing(troupe.player, who, 1 + len(who.name) % 3, reason="Acknowledged")
    standing.set_standing(troupe.player, played[4], titles=["The Prince’s Favourite"])


def trade_boons(troupe: Troupe) -> None:
    hero, second, third, fourth, fifth, sixth, *_rest = troupe.played

    def record(
        creditor: Character, debtor: Character, level: str, why: str, secret: bool = False
    ) -> Boon:
        return boons.record_boon(player_of(creditor), creditor, debtor, level, why, secret)

    def owed(
        creditor: Character, debtor: Character, level: str, why: str, secret: bool = False
    ) -> Boon:
        return boons.move_boon(
            player_of(debtor), record(creditor, debtor, level, why, secret), "confirm"
        )

    owed(hero, second, "major", "For a word with the Sheriff")
    owed(fourth, hero, "minor", "For what the rats saw", secret=True)
    boons.move_boon(
        player_of(third), owed(third, sixth, "life", "For the night of the fire"), "call"
    )
    boons.move_boon(
        player_of(fifth), owed(fifth, second, "trivial", "For an introduction"), "repay"
    )
    passed = owed(second, fifth, "minor", "For a safe haven")
    boons.move_boon(player_of(second), passed, "transfer", troupe.others[0])
    record(third, hero, "minor", "For the loan of a book")


def schedule(troupe: Troupe, name: str, days_ahead: int = 0) -> GameDate:
    day = timezone.localdate(timezone=troupe.admin.chronicle.zone) + timedelta(days_ahead)
    return games.schedule_game(
        troupe.storyteller,
        name,
        day,
        hundredths(troupe.script["game_xp"]),
        start_time=time(19, 30),
        end_time=time(0, 30),
        venue=troupe.script["hall"],
        description="The Prince receives at nine. **Formal dress**, and no weapons past the door.",
    )


def look_back(troupe: Troupe, game: GameDate) -> None:
    recap = "The Prince left early, and nobody saw by which door."
    games.change_game(troupe.storyteller, game, recap=recap, staff_notes="He used the cellar.")
    events.write_report(troupe.player, game, "I would like more to do with the Sheriff next time.")


def open_door(troupe: Troupe, game: GameDate) -> None:
    staff = troupe.storyteller
    pools = {"physical": 4, "social": 7, "mental": 5}
    guest = visitors.read_pools(staff, "Lord Ashcombe", 2, "Dominate 2", ["compel"], **pools)
    visitors.admit_visitor(staff, game, guest)
    events.note_for_door(staff, troupe.played[-2], "Hand over the sealed letter.")
    following = schedule(troupe, "The Long Night", 28)
    for who in troupe.played[1:]:
        events.reply_to_game(player_of(who), following, troupe.dice.choice(["yes"] * 4 + ["maybe"]))
