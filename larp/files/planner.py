"""Matching what was read against the chronicle. It writes nothing."""

from collections import defaultdict
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Status
from characters.models.character import fold
from chronicles.models import Member
from disciplines.models import Request
from disciplines.services.drafts import check_room_for_draft
from larp.files import books, history, overlap, texts
from larp.files.plan import Plan, Step, Verdict
from larp.files.players import Players
from larp.files.reading.cells import short, tidy
from larp.files.reading.limits import Unreadable, at_most
from larp.files.reading.values import Account, Arrival, Line, Reading
from rulebook.xp import number

EXPLAINS, ADDS = "explains", "adds"
MOST_IN_A_DRAFT = 2000  # entries


def _described(line: Line) -> str:
    return f"“{number(line.xp):+} {short(history.reason_for(line))}”"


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
        owners = ((self._owner(x, self.by_name[name]), x) for name, x in reading.log.items())
        logs = [(step, account) for step, account in owners if step]
        self._take_logs(logs)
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

    def _owner(self, account: Account, steps: list[Step]) -> Step | None:
        living = steps if len(steps) == 1 else [x for x in steps if x.character.is_active]
        if len(living) == 1:
            return living[0]
        if steps:
            message = _("%(place)s: several characters are called “%(name)s”. Rename one first.")
            raise Unreadable(message, place=account.place, name=account.name)
        if account.is_tab:
            message = _("No character is called “%(name)s”, so that tab is left out.")
            self.reading.warn(message, name=account.name)
            return None
        if not self.reading.choices.skip_strangers:
            message = _(
                "%(place)s: no character is called “%(name)s”. "
                "Import the roster first, mend the name, or choose to skip such rows."
            )
            raise Unreadable(message, place=account.place, name=account.name)
        self.reading.warn(_("Not in the chronicle, so their entries are left out."), account.name)
        return None

    def _take_logs(self, logs: list[tuple[Step, Account]]) -> None:
        reading = self.reading
        rows = [line for _step, account in logs for line in account.lines]
        found = [overlap.compare(reading, account.lines, step.old) for step, account in logs]
        source = overlap.find_missing(reading, rows, found)
        for step, moved in self._moved_from(source, logs, found):
            logs = [*logs, (step, Account(step.character.name, ""))]
            found.append(overlap.Overlap(missing=moved))
        for (step, _account), each in zip(logs, found, strict=True):
            if not step.character.provisional:  # the books are open, and only an admin reverses
                each.missing = []
        same = self._is_the_same_log([step for step, _account in logs], found)
        if source is None or reading.choices.overlap == overlap.NEW:
            source = overlap.new_source(rows)
        for (step, account), each in zip(logs, found, strict=True):
            lines = each.fresh + (each.taken_back if same else each.undated)
            self._log(step, account, overlap.with_source(lines, source))
            for line in each.missing if same else ():
                message = _("%(entry)s is not in the mended log, and is taken back.")
                reading.warn(message, account.name, entry=_described(line))
            for line in [] if step.character.provisional else each.changed:
                message = _(
                    "%(entry)s is here with another amount. Both count until one is reversed."
                )
                reading.warn(message, account.name, entry=_described(line))

    def _moved_from(
        self, source: str | None, logs: list[tuple[Step, Account]], found: list[overlap.Overlap]
    ) -> list[tuple[Step, list[Line]]]:
        """Those whom the log no longer names, with their rows that it now gives to another."""
        fresh = {overlap.mark(self.reading, line) for each in found for line in each.fresh}
        if not (source and fresh):
            return []
        given = Entry.objects.filter(chronicle=self.member.chronicle_id, facts__source=source)
        theirs = books.provisional(self.member).filter(pk__in=given.values("character"))
        taken = [*self.plan.steps, *(step for step, _account in logs)]
        named = {step.character.pk for step in taken}
        absent = [x for x in theirs if x.pk not in named]
        ledgers, moved = history.recorded(absent), []
        for character in absent:
            old = ledgers[character.pk]
            rows = [x for x in old if x.imported and x.source == source]
            if rows := [x for x in rows if overlap.mark(self.reading, x) in fresh]:
                moved.append((Step(character, Verdict.KEPT, old=old), rows))
        return moved

    def _is_the_same_log(self, steps: list[Step], found: list[overlap.Overlap]) -> bool:
        """Nothing in a file says so. Where the answer would change a figure, it has to be given."""
        choices = self.reading.choices
        if choices.overlap:
            return choices.overlap == overlap.SAME
        for step, each in zip(steps, found, strict=True):
            if each.undated:
                line, why = (
                    each.undated[0],
                    _("%(name)s has %(entry)s already, and the log gives no date."),
                )
            elif each.missing:
                line, why = (
                    each.missing[0],
                    _("%(name)s has %(entry)s from an import, and this log differs."),
                )
            else:
                continue
            if choices.replace:
                self.reading.warn(_("This is taken for the same log as before, and replaces it."))
                return True
            ask = _(
                "Say whether this is the same log, whose rows take the place of what it gave "
                "before, or a new one, whose rows add to that."
            )
            facts = {"name": step.character.name, "entry": _described(line)}
            raise Unreadable(f"{why % facts} {ask}", "overlap")
        return False

    def _log(self, step: Step, account: Account, lines: list[Line]) -> None:
        reading, character, arrival = self.reading, step.character, step.arrival
        if not arrival:
            self.plan.steps.append(step)
        had = step.texts.get("storyteller_notes", character.storyteller_notes)
        if (notes := texts.staff_notes(reading, character.name, had, account.secrets)) != had:
            step.texts["storyteller_notes"] = notes
        step.lines += lines
        totalled = step.verdict != Verdict.KEPT and arrival and arrival.earned is not None
        if step.verdict == Verdict.KEPT and lines:
            step.verdict = Verdict.LOGGED
            if any(line.forward for line in step.old) and self._explains(character):
                step.lines += history.itemised(reading, character.name, lines, step.old)
                # What is given back comes first, or the audit would see a dip that never was.
                step.lines.sort(key=lambda line: not (line.forward and line.xp > 0))
        elif totalled and arrival and not self._explains(character):
            added = history.total(account.lines)
            arrival.earned = added.earned + (arrival.earned or 0)
            arrival.available = added.unspent + (arrival.available or 0)

    def _explains(self, character: Character) -> bool:
        """Unless told, a log explains the totals until the books are opened, and then adds."""
        self.plan.asks_about_log = True
        if chosen := self.reading.choices.log:
            return chosen == EXPLAINS
        self.reading.warn(
            _("The log is taken to explain the totals already imported, not to add to them.")
            if character.provisional
            else _("The books are open, so the log is taken to add to the totals."),
            character.name,
        )
        return character.provisional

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
