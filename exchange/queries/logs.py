"""Matching an XP log to the characters, and to what earlier files gave them."""

from django.utils.translation import gettext as _

from characters.models import Character, Entry, Status
from characters.queries.ledger import Balance
from chronicles.models import Member
from exchange.queries import forward, history, overlap, repeats, texts
from exchange.queries.plan import Plan, Step, Verdict
from exchange.reading.limits import Unreadable
from exchange.reading.values import CharacterLog, Line

EXPLAINS = "explains"
ADDS = "adds"


class LogPlanner:
    def __init__(self, member: Member, plan: Plan) -> None:
        self.member = member
        self.plan = plan
        self.reading = plan.reading

    def owner(self, own_log: CharacterLog, steps: list[Step]) -> Step | None:
        living = steps if len(steps) == 1 else [x for x in steps if x.character.is_active]
        if len(living) == 1:
            return living[0]
        if steps:
            message = _("%(place)s: several characters are called “%(name)s”. Rename one first.")
            raise Unreadable(message, place=own_log.place, name=own_log.name)
        if own_log.is_tab:
            message = _("No character is called “%(name)s”, so that tab is left out.")
            self.reading.warn(message, name=own_log.name)
            return None
        if not self.reading.choices.skip_strangers:
            message = _(
                "%(place)s: no character is called “%(name)s”. "
                "Import the roster first, correct the name, or choose to skip such rows."
            )
            raise Unreadable(message, place=own_log.place, name=own_log.name)
        self.reading.warn(_("Not in the chronicle, so their entries are left out."), own_log.name)
        return None

    def take(self, logs: list[tuple[Step, CharacterLog]]) -> None:
        reading = self.reading
        rows = [line for _step, own_log in logs for line in own_log.lines]
        found = [overlap.compare(reading, own_log.lines, step.old) for step, own_log in logs]
        source = overlap.find_missing(reading, rows, found)
        for step, moved in self._moved_from(source, logs, found):
            logs = [*logs, (step, CharacterLog(step.character.name, ""))]
            found.append(overlap.Overlap(others=moved, missing=moved))
        fixed = {}
        for (step, _character_log), each in zip(logs, found, strict=True):
            if not step.character.provisional:  # the books are open, and only an admin reverses
                fixed[step.character.pk] = each.missing
                each.missing = []
        same = self._is_the_same_log([step for step, _character_log in logs], found)
        if source is None or reading.choices.overlap == overlap.NEW:
            source = overlap.new_source(rows)
        for (step, own_log), each in zip(logs, found, strict=True):
            lines = repeats.settle(reading, own_log.name, each, fixed.get(step.character.pk, []))
            lines = lines + (each.taken_back if same else each.undated)
            self._log(step, own_log, overlap.with_source(lines, source))
            for line in each.missing if same else ():
                message = _("%(entry)s is not in the corrected log, and is taken back.")
                reading.warn(message, own_log.name, entry=history.described(line))

    def _moved_from(
        self,
        source: str | None,
        logs: list[tuple[Step, CharacterLog]],
        found: list[overlap.Overlap],
    ) -> list[tuple[Step, list[Line]]]:
        """Those whom the log no longer names, with their rows that it now gives to another."""
        if not (source and any(each.added for each in found)):
            return []
        added = {overlap.mark(self.reading, line) for each in found for line in each.added}
        given = Entry.objects.filter(chronicle=self.member.chronicle_id, facts__source=source)
        theirs = Character.objects.open_to(self.member).filter(pk__in=given.values("character"))
        theirs = theirs.exclude(status=Status.WITHDRAWN)
        taken = [*self.plan.steps, *(step for step, _character_log in logs)]
        named = {step.character.pk for step in taken}
        absent = [x for x in theirs if x.pk not in named]
        ledgers = history.recorded(absent)
        moved = []
        for character in absent:
            old = ledgers[character.pk]
            rows = [x for x in old if x.entry_id and x.source == source]
            if rows := [x for x in rows if overlap.mark(self.reading, x) in added]:
                moved.append((Step(character, Verdict.KEPT, old=old), rows))
        return moved

    def _is_the_same_log(self, steps: list[Step], found: list[overlap.Overlap]) -> bool:
        """A file cannot show this, so the user is asked if the answer would change a figure."""
        choices = self.reading.choices
        if choices.overlap:
            return choices.overlap == overlap.SAME
        for step, each in zip(steps, found, strict=True):
            if each.undated:
                line = each.undated[0]
                why = _("%(name)s has %(entry)s already, and the log gives no date.")
            elif each.missing:
                line = each.missing[0]
                why = _("%(name)s has %(entry)s from an import, and this log differs.")
            else:
                continue
            if choices.replace:
                self.reading.warn(_("This is taken for the same log as before, and replaces it."))
                return True
            ask = _(
                "Say whether this is the same log, whose rows take the place of what it gave "
                "before, or a new one, whose rows add to that."
            )
            facts = {"name": step.character.name, "entry": history.described(line)}
            raise Unreadable(f"{why % facts} {ask}", "overlap")
        return False

    def _log(self, step: Step, own_log: CharacterLog, lines: list[Line]) -> None:
        reading = self.reading
        character = step.character
        incoming = step.incoming
        if not incoming:
            self.plan.steps.append(step)
        had = step.texts.get("storyteller_notes", character.storyteller_notes)
        if (notes := texts.staff_notes(reading, character.name, had, own_log.secrets)) != had:
            step.texts["storyteller_notes"] = notes
        step.lines += lines
        if step.verdict == Verdict.KEPT:
            if lines:
                step.verdict = Verdict.LOGGED
            if lines and self._explains_earlier_totals(step, lines):
                step.lines += forward.explained_by(reading, character.name, lines, step.old)
        elif incoming and incoming.earned is not None:  # the same file has a roster
            stated = Balance(incoming.earned, incoming.earned - (incoming.available or 0))
            moved = history.total(own_log.lines)
            if not self._explains(character, moved, stated):
                incoming.earned += moved.earned
                incoming.available = moved.unspent + stated.unspent

    def _explains_earlier_totals(self, step: Step, lines: list[Line]) -> bool:
        if not (totals := [line for line in step.old if line.forward]):
            return False
        zone = self.reading.zone
        stated_on = min(x.stated_at for x in totals if x.stated_at).astimezone(zone).date()
        later = all(x.at and x.at.astimezone(zone).date() > stated_on for x in lines)
        return self._explains(step.character, history.total(lines), history.total(totals), later)

    def _explains(
        self, character: Character, moved: Balance, stated: Balance, later: bool = False
    ) -> bool:
        """`later` means that all of the log is dated after the totals were imported.

        The page always asks. A program that gives no answer gets the usual one, but only where
        the figures and the dates agree with it.
        """
        self.plan.asks_about_log = True
        if chosen := self.reading.choices.log:
            return chosen == EXPLAINS
        may_explain = moved.earned <= stated.earned and moved.spent <= stated.spent and not later
        if may_explain != character.provisional:
            message = _(
                "%(name)s has XP totals already. Say whether the log explains them or adds to them."
            )
            raise Unreadable(message, "log", name=character.name)
        self.reading.warn(
            _("The log is taken to explain the totals already imported, not to add to them.")
            if may_explain
            else _("The import is finished, so the log is taken to add to the totals."),
            character.name,
        )
        return may_explain
