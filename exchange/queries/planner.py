"""Matching what was read against the chronicle. It writes nothing."""

from collections import defaultdict
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import fold
from chronicles.models import Member
from disciplines.models import Request
from disciplines.queries.drafts import check_room_for_draft
from exchange.queries import history, overlap, texts
from exchange.queries.logs import LogPlanner
from exchange.queries.plan import Plan, Step, Verdict
from exchange.queries.players import Players
from exchange.reading.cells import tidy
from exchange.reading.limits import at_most
from exchange.reading.values import Arrival, Reading
from rulebook.core.xp import number

MOST_IN_A_DRAFT = 2000  # entries


class Planner:
    def __init__(self, member: Member, reading: Reading) -> None:
        self.member, self.reading, self.plan = member, reading, Plan(reading)
        self.players = Players(member)
        # Only sheets that the member may read, or a match would betray a secret character.
        known = Character.objects.open_to(member).exclude(status=Status.WITHDRAWN)
        wanted = {fold(x.name) for x in reading.characters} | reading.log.keys()
        found = known.select_related("player__user").order_by("created_at", "id").iterator()
        matches = [character for character in found if character.folded_name in wanted]
        ledgers = history.recorded(matches)
        self.by_name: dict[str, list[Step]] = defaultdict(list)
        for character in matches:
            step = Step(character, Verdict.KEPT, old=ledgers[character.pk])
            self.by_name[character.folded_name].append(step)

    def made(self) -> Plan:
        reading = self.reading
        if not self.member.is_storyteller:
            if reading.log or len(reading.characters) != 1:
                raise PermissionDenied(_("A player may bring one character. Ask a storyteller."))
            at_most(len(reading.characters[0].lines), MOST_IN_A_DRAFT, _("entries"))
        arrivals = defaultdict[str, list[Arrival]](list)
        for arrival in reading.characters:
            self._place(arrival, arrivals[fold(arrival.name)])
        log_planner = LogPlanner(self.member, self.plan)
        owners = ((log_planner.owner(x, self.by_name[name]), x) for name, x in reading.log.items())
        logs = [(step, account) for step, account in owners if step]
        log_planner.take(logs)
        for step in self.plan.steps:
            self._settle(step)
        for step, account in logs:
            history.check_totals(reading, account, step.balance)
        taken = {step.character.player_id for step in self.plan.steps}
        self.plan.new_players = [x for x in self.players.new if x.pk in taken]
        return self.plan

    def _place(self, arrival: Arrival, namesakes: list[Arrival]) -> None:
        if arrival in namesakes[-20:]:
            self.reading.warn(_("The file has this character twice. One is taken."), arrival.name)
            return
        if namesakes:
            self.reading.warn(_("Several characters have this name. Each is taken."), arrival.name)
        # The second of a name in the file matches the second of that name here.
        steps = self.by_name[fold(arrival.name)]
        if len(steps) <= len(namesakes):
            steps.append(Step(self._character(arrival), Verdict.NEW))
            steps[-1].lines = overlap.with_source(arrival.lines, overlap.new_source(arrival.lines))
        step = steps[len(namesakes)]
        step.arrival = arrival
        namesakes.append(arrival)
        self.plan.steps.append(step)
        if step.verdict == Verdict.KEPT:
            self._compare(step, arrival)
            self._name_what_stays(step, arrival)

    def _character(self, arrival: Arrival) -> Character:
        member, sheet, notes = self.member, arrival.sheet, dict(arrival.notes)
        character = Character(chronicle_id=member.chronicle_id, name=arrival.name, **vars(sheet))
        for name in ("names", "details", "trackers", "signs"):
            setattr(character, name, getattr(arrival, name).copy())
        if not member.is_storyteller:
            check_room_for_draft(member)
            character.player, character.status = member, Status.DRAFT
            private = (notes.get("notes"), notes.pop("storyteller_notes", ""))
            notes["notes"] = "\n\n".join(filter(None, private))
        else:
            character.status, character.provisional = arrival.status, True
            character.player = self._player(arrival)
            character.listed = bool(character.player) if arrival.listed is None else arrival.listed
        for name, text in notes.items():
            setattr(character, name, text)
        staffs = character.storyteller_notes
        character.storyteller_notes = texts.staff_notes(
            self.reading, arrival.name, staffs, arrival.secrets
        )
        return character

    def _player(self, arrival: Arrival) -> Member | None:
        name = arrival.player
        self.plan.may_be_unclaimed |= not name
        if not name and self.reading.choices.unclaimed:
            name = _("The player of %(name)s") % {"name": arrival.name}
        player = self.players.named(name)
        if player and not player.user:
            message = _("The player is not a member yet. Print a slip to invite them.")
            self.reading.warn(message, arrival.name)
        return player

    def _compare(self, step: Step, arrival: Arrival) -> None:
        reading, now = self.reading, step.balance
        found = overlap.compare(reading, arrival.lines, step.old)
        source = overlap.find_missing(reading, arrival.lines, [found])
        stated = (arrival.earned, arrival.available) in ((None, None), (now.earned, now.unspent))
        # A player must not be able to guess at secret notes.
        rewritten = {} if reading.own else texts.replaced(reading, step.character, arrival)
        if step.character.sheet == arrival.sheet and stated and not (found.fresh or rewritten):
            return
        correctable = step.character.provisional and self.member.is_storyteller
        if correctable and Request.objects.live().filter(character=step.character).exists():
            message = _("They have requests here, so no file replaces them. Edit the sheet.")
            reading.warn(message, arrival.name)
            return
        self.plan.may_replace |= correctable
        if correctable and self.reading.choices.replace:
            step.verdict, step.texts = Verdict.REPLACED, rewritten
            source = overlap.new_source(arrival.lines) if source is None else source
            step.lines = overlap.with_source(found.fresh, source) + found.taken_back
            if arrival.earned is None and arrival.lines:
                stated_by_lines = history.total(arrival.lines)
                arrival.earned, arrival.available = stated_by_lines.earned, stated_by_lines.unspent
        else:
            message = _("Already here, and left as they are, though the file differs.")
            self.reading.warn(message, arrival.name)

    def _name_what_stays(self, step: Step, arrival: Arrival) -> None:
        """No import changes these for a character who is here, even one that replaces."""
        if not self.member.is_storyteller:  # a player must not be able to guess at secret notes
            return
        character, player = step.character, self.players.named(arrival.player)
        differs = {
            _("player"): player and player != character.player,
            _("status"): arrival.status not in (Status.ACTIVE, character.status),
            _("notes"): any(
                tidy(text) not in tidy(getattr(character, name))
                for name, text in arrival.notes.items()
                if name != "storyteller_notes"
            ),
        }
        if parts := ", ".join(part for part, differing in differs.items() if differing):
            message = _("The file differs in what only the sheet’s Edit page changes: %(parts)s.")
            self.reading.warn(message, arrival.name, parts=parts)

    def _settle(self, step: Step) -> None:
        if step.arrival and step.verdict in (Verdict.NEW, Verdict.REPLACED):
            step.lines += history.to_reach(self.reading, step.arrival, step.old + step.lines)
        if step.verdict == Verdict.NEW:
            step.lines = history.in_order(step.lines)
        name, balance = step.character.name, step.balance
        if step.lines and balance.unspent < 0:
            message = _("%(xp)s XP more is spent than was earned. The audit will list it.")
            self.reading.warn(message, name, xp=number(-balance.unspent))
        if step.lines and balance.spent < 0:
            message = _("%(xp)s XP more is unspent than was ever earned.")
            self.reading.warn(message, name, xp=number(-balance.spent))
        tomorrow = timezone.now() + timedelta(days=1)  # a bare day is read as its noon
        if late := max((x.at for x in step.lines if x.at and x.at > tomorrow), default=None):
            message = _("An entry is dated %(day)s, which is yet to come. It counts at once.")
            self.reading.warn(message, name, day=late.astimezone(self.reading.zone).date())
        if any(not line.reason for line in step.lines):
            self.reading.warn(_("Some entries give no reason."), name)
