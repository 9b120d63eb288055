"""Matching what was read against the chronicle. It writes nothing."""

from collections import defaultdict
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Ownership, Status
from chronicles.models import Member
from disciplines.models import Request
from disciplines.queries.drafts import check_room_for_draft
from exchange.queries import court, forward, history, overlap, texts
from exchange.queries.logs import LogPlanner
from exchange.queries.plan import Plan, Step, Verdict
from exchange.queries.players import Players
from exchange.reading.cells import short, tidy
from exchange.reading.limits import at_most
from exchange.reading.values import ImportedCharacter, Reading
from rulebook.core.words import fold
from rulebook.core.xp import number

MAX_DRAFT_ENTRIES = 2000  # entries


class Planner:
    def __init__(self, member: Member, reading: Reading) -> None:
        self.member = member
        self.reading = reading
        self.plan = Plan(reading)
        self.players = Players(member)
        self.names_players = any(x.player for x in reading.characters)
        # Only sheets that the member may read, or a match would betray a secret character.
        known = Character.objects.open_to(member).exclude(status=Status.WITHDRAWN)
        known = known.filter(rewrite_of=None)  # which has the name of the character that it is for
        wanted = {fold(x.name) for x in reading.characters} | reading.log.keys()
        wanted |= court.mentioned(reading)
        names = known.order_by().values_list("pk", "folded_name")
        found = Character.objects.filter(pk__in=[pk for pk, name in names if name in wanted])
        matches = list(found.select_related("player__user").order_by("created_at", "id"))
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
            at_most(len(reading.characters[0].lines), MAX_DRAFT_ENTRIES, _("entries"))
        court.set_aside_unplaced(reading, self.by_name)
        placed = defaultdict[str, list[ImportedCharacter]](list)
        for incoming in reading.characters:
            self._place(incoming, placed[fold(incoming.name)])
        log_planner = LogPlanner(self.member, self.plan)
        owners = ((log_planner.owner(x, self.by_name[name]), x) for name, x in reading.log.items())
        logs = [(step, own_log) for step, own_log in owners if step]
        log_planner.take(logs)
        for step in self.plan.steps:
            if step.incoming and step.verdict in (Verdict.NEW, Verdict.REPLACED):
                step.lines += forward.to_reach(reading, step.incoming, step.old + step.lines)
        for step, own_log in logs:
            if own_log.totals and (step.lines or not own_log.lines):
                lines = step.old + step.lines
                step.lines += forward.reconciled(
                    reading, own_log, lines, step.character.provisional
                )
        for step in self.plan.steps:
            self._settle(step)
            self._address(step)
        if self.member.is_storyteller:
            court.plan_court(self.member, self.plan, self.by_name)
        taken = {step.character.player_id for step in self.plan.steps}
        self.plan.new_players = [x for x in self.players.new if x.pk in taken]
        return self.plan

    def _place(self, incoming: ImportedCharacter, namesakes: list[ImportedCharacter]) -> None:
        if incoming in namesakes[-20:]:
            self.reading.warn(_("The file has this character twice. One is taken."), incoming.name)
            return
        if namesakes:
            self.reading.warn(_("Several characters have this name. Each is taken."), incoming.name)
        # The second of a name in the file matches the second of that name here.
        steps = self.by_name[fold(incoming.name)]
        if len(steps) <= len(namesakes):
            steps.append(Step(self._character(incoming), Verdict.NEW))
            steps[-1].lines = overlap.with_source(
                incoming.lines, overlap.new_source(incoming.lines)
            )
        step = steps[len(namesakes)]
        step.incoming = incoming
        namesakes.append(incoming)
        self.plan.steps.append(step)
        if step.verdict == Verdict.KEPT:
            self._compare(step, incoming)
            self._name_what_stays(step, incoming)

    def _character(self, incoming: ImportedCharacter) -> Character:
        member = self.member
        sheet = incoming.sheet
        notes = dict(incoming.notes)
        character = Character(
            chronicle_id=member.chronicle_id,
            name=incoming.name,
            creature=sheet.creature,
            clan=sheet.clan,
            chosen_discipline=sheet.chosen_discipline,
            traits=sheet.traits,
            **incoming.story,
        )
        for name in ("names", "details", "trackers", "signs"):
            setattr(character, name, getattr(incoming, name).copy())
        if not member.is_storyteller:
            check_room_for_draft(member)
            character.player = member
            character.status = Status.DRAFT
            private = (notes.get("notes"), notes.pop("storyteller_notes", ""))
            notes["notes"] = "\n\n".join(filter(None, private))
        else:
            character.status = incoming.status
            character.provisional = True
            character.player = self._player(incoming)
            character.listed = (
                bool(character.player) if incoming.listed is None else incoming.listed
            )
        for name, text in notes.items():
            setattr(character, name, text)
        staffs = character.storyteller_notes
        character.storyteller_notes = texts.staff_notes(
            self.reading, incoming.name, staffs, incoming.secrets
        )
        return character

    def _player(self, incoming: ImportedCharacter) -> Member | None:
        name = incoming.player
        # Where other rows name a player, a blank is a storyteller's character, whoever's address.
        has_a_player = bool(incoming.email) and not self.names_players
        self.plan.may_be_unclaimed |= not (name or has_a_player)
        if not name and (has_a_player or self.reading.choices.unclaimed):
            name = _("The player of %(name)s") % {"name": incoming.name}
        player = self.players.named(name)
        if name and not player:
            message = _("“%(player)s” is no player, so the character is the storytellers’.")
            self.reading.warn(message, incoming.name, player=short(name))
        if player and not player.user and not incoming.email:
            message = _("The player is not a member yet. Print a slip to invite them.")
            self.reading.warn(message, incoming.name)
        return player

    def _address(self, step: Step) -> None:
        if not (step.incoming and step.incoming.email):
            return
        character = step.character
        named = step.incoming.player
        is_hers = not named or self.players.named(named) == character.player
        if character.ownership == Ownership.UNCLAIMED and is_hers:
            self.plan.addresses[character.pk] = step.incoming.email
        else:
            message = _("The sheet is not waiting for that player, so the address is not kept.")
            self.reading.warn(message, character.name)

    def _compare(self, step: Step, incoming: ImportedCharacter) -> None:
        reading = self.reading
        now = step.balance
        found = overlap.compare(reading, incoming.lines, step.old)
        source = overlap.find_missing(reading, incoming.lines, [found])
        stated = (incoming.earned, incoming.available) in ((None, None), (now.earned, now.unspent))
        # A player must not be able to guess at secret notes.
        rewritten = {} if reading.own else texts.replaced(reading, step.character, incoming)
        if step.character.sheet == incoming.sheet and stated and not (found.added or rewritten):
            return
        correctable = step.character.provisional and self.member.is_storyteller
        if correctable and Request.objects.live().filter(character=step.character).exists():
            message = _("They have requests here, so no file replaces them. Edit the sheet.")
            reading.warn(message, incoming.name)
            return
        self.plan.may_replace |= correctable
        if correctable and self.reading.choices.replace:
            step.verdict = Verdict.REPLACED
            step.texts = rewritten
            source = overlap.new_source(incoming.lines) if source is None else source
            step.lines = overlap.with_source(found.added, source) + found.taken_back
            if incoming.earned is None and incoming.lines:
                stated_by_lines = history.total(incoming.lines)
                incoming.earned = stated_by_lines.earned
                incoming.available = stated_by_lines.unspent
        else:
            message = _("Already here, and left as they are, though the file differs.")
            self.reading.warn(message, incoming.name)

    def _name_what_stays(self, step: Step, incoming: ImportedCharacter) -> None:
        """No import changes these for a character who is here, even one that replaces."""
        if not self.member.is_storyteller:  # a player must not be able to guess at secret notes
            return
        character = step.character
        player = self.players.named(incoming.player)
        differs = {
            _("player"): player and player != character.player,
            _("status"): incoming.status not in (Status.ACTIVE, character.status),
            _("notes"): any(
                tidy(text) not in tidy(getattr(character, name))
                for name, text in incoming.notes.items()
                if name != "storyteller_notes"
            ),
        }
        if parts := ", ".join(part for part, differing in differs.items() if differing):
            message = _("The file differs in what only the sheet’s Edit page changes: %(parts)s.")
            self.reading.warn(message, incoming.name, parts=parts)

    def _settle(self, step: Step) -> None:
        step.lines = forward.restated(step.old, step.lines)
        if step.character.is_unapproved:  # a draft with no XP of its own gets the starting XP
            step.lines = [line for line in step.lines if line.xp]
        if step.lines and step.verdict == Verdict.KEPT:
            step.verdict = Verdict.LOGGED
        name = step.character.name
        balance = step.balance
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
