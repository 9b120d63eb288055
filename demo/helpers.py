"""Players who also help: one works the door, one narrates, and one has the safety duty."""

from characters.queries.claims import on_offer
from characters.services import claims
from characters.services.roster_invites import set_address
from characters.services.sheets import create_character
from chronicles.models import Duty, GameDate, Member
from chronicles.services.members import describe_self
from conflicts.models import Scene
from conflicts.services import narrators
from demo.safety import look_after
from demo.sheets import deal_sheet
from demo.troupe import Troupe, account, story_for
from disciplines.services import drafts, gaps, shelf
from rulebook.character.sheet import kind_of, starting_sheet
from rulebook.learning.filling import fill
from story.services import door, events


def _join(troupe: Troupe, duty: Duty) -> Member:
    return claims.accept_invite(account(duty.value), claims.invite(troupe.admin, duties=[duty]))


def _await_players(troupe: Troupe, newcomer: Member) -> None:
    """Two sheets from the club's old roster, one of which the newcomer claims."""
    staff = troupe.storyteller
    for name, known_as in (("Liesl Brandt", "Quinn Adler"), ("Viktor Hahn", "Robin Falk")):
        awaited = Member.objects.create(chronicle=staff.chronicle, known_as=known_as)
        sheet = deal_sheet(troupe.dice, staff.rules, "vampire", troupe.played[0].clan)
        told = story_for(troupe.dice, staff.rules, troupe.script)
        made = create_character(staff, sheet, name=name, player=awaited, **told)
        set_address(staff, made, f"{known_as.split()[0].lower()}@example.org")
    claims.claim(newcomer, on_offer(newcomer)[0])


def help_out(troupe: Troupe, game: GameDate) -> None:
    staff = troupe.storyteller
    helper = _join(troupe, Duty.DOOR)
    for attendance in game.attendance.select_related("character")[:9]:
        door.tick_paid(helper, game, attendance.character)
    events.note_for_door(staff, troupe.played[1], "Give them the red envelope.", for_door=True)
    newcomer = claims.accept_invite(account("quinn"), claims.invite(staff, uses=1))
    drafts.start_draft(newcomer, "Theodor Wolff", troupe.played[0].clan)
    describe_self(newcomer, preferred_name="Quinn", pronouns="they/them")

    narrator = _join(troupe, Duty.NARRATOR)
    sheet = deal_sheet(troupe.dice, staff.rules, "vampire", troupe.played[0].clan)
    told = story_for(troupe.dice, staff.rules, troupe.script)
    create_character(staff, sheet, name="Nadia Sorel", player=narrator, **told)
    fight = Scene.objects.visible_to(staff).open().get(combats__isnull=False)
    narrators.set_narrators(staff, fight, [narrator.pk])
    narrators.lend(staff, narrator, [troupe.others[1].pk])
    narrator.narrate()
    narrators.ask(narrator, fight, "The watchman saw everything. Does the Prince hear of it?")
    look_after(troupe, _join(troupe, Duty.SAFETY))
    _await_players(troupe, newcomer)
    _walk_in(troupe)
    _move_in(troupe)


def _walk_in(troupe: Troupe) -> None:
    """One who scanned the code at the door."""
    staff = troupe.storyteller
    shelf.add_ready_made(staff, "nosferatu", "A night porter who has every key")
    walk_in = claims.accept_invite(account("wren"), shelf.open_walk_in_code(staff))
    shelf.take_ready_made(walk_in, "gangrel", "Wren Halloway")


def _move_in(troupe: Troupe) -> None:
    """A sheet from the old roster, whose gaps her player has filled in."""
    staff = troupe.storyteller
    player = claims.accept_invite(account("ulla"), claims.invite(staff, uses=1))
    whole = fill(staff.rules, starting_sheet(staff.rules, "vampire", "ventrue"))
    missing = {x: 1 for x in whole.traits if kind_of(x) in ("power", "sect", "covenant")}
    sheet = whole.with_ratings(dict.fromkeys(missing, 0))
    made = create_character(staff, sheet, name="Ulla Steiner", player=player)
    gaps.send_gaps(player, made, missing, {"touchstones": ["Her old secretary"]})
