"""Game night's facts as sentences, for the log and for pages."""

from collections import Counter
from collections.abc import Collection, Iterable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation, Aim, Contestant, Effect, Item, Payment, TrackerMove
from rulebook.character.in_force import Tick
from rulebook.character.trackers import besides_health
from rulebook.core.names import name_of
from rulebook.play.results import Result
from rulebook.rulesets import describe, sentences
from rulebook.rulesets.rules import Rules

MAX_NAMED = 8  # characters whose changes one line of the log spells out
KIND_NAMES = {
    "gaze": gettext_lazy("Gaze"),
    "conversation": gettext_lazy("Talk"),
    "attack": gettext_lazy("Attack"),
    "compelled": gettext_lazy("Cannot look away"),
}
THROW_NAMES = {
    "win": gettext_lazy("Won"),
    "tie": gettext_lazy("Tied"),
    "loss": gettext_lazy("Lost"),
}
MARK_NAMES = {
    "obscuring": gettext_lazy("Hides the target"),
    "transformative": gettext_lazy("Transforms the target"),
    "out-of-body": gettext_lazy("Takes its user out of their body"),
    "far-sight": gettext_lazy("Lets its user perceive a second place"),
}
NATURE_NAMES = {
    "command": gettext_lazy("A command"),
    "memory": gettext_lazy("An altered memory"),
    "mask": gettext_lazy("A disguise"),
    "sense": gettext_lazy("A sense"),
}
DURATIONS = {
    "instant": gettext_lazy("An instant"),
    "target-turn": gettext_lazy("Until the target’s next turn"),
    "target-turn-end": gettext_lazy("Until the end of the target’s next turn"),
    "turns:1": gettext_lazy("One turn"),
    "turns:2": gettext_lazy("Two turns"),
    "turns:3": gettext_lazy("Three turns"),
    "minutes:5": gettext_lazy("Five minutes"),
    "minutes:10": gettext_lazy("Ten minutes"),
    "minutes:30": gettext_lazy("Half an hour"),
    "hours:1": gettext_lazy("An hour"),
    "scene": gettext_lazy("The scene"),
    "night": gettext_lazy("Until dawn"),
    "days:1": gettext_lazy("A day"),
    "week": gettext_lazy("A week"),
    "month": gettext_lazy("A month"),
    "year": gettext_lazy("A year"),
    "permanent": gettext_lazy("For ever"),
    "until-ended": gettext_lazy("Until it is ended"),
}


def attention_text(character: object, on: object, kind: str) -> str:
    sentences = {
        "gaze": _("%(who)s looks into the eyes of %(whom)s"),
        "conversation": _("%(who)s and %(whom)s talk"),
        "attack": _("%(who)s has used force or a power on %(whom)s"),
        "compelled": _("%(who)s must pay attention to %(whom)s"),
    }
    return sentences[kind] % {"who": character, "whom": on}


def answer_text(aim: Aim) -> str:
    """What a target has said to an open request."""
    if aim.relents:
        return _("relents")
    if aim.agrees is None:
        return ""
    if not aim.agrees:
        return _("disagrees")
    return _("resists with Willpower") if aim.resists else _("agrees")


def claim_text(throw: str, by: object) -> str:
    """A throw as its player has reported it."""
    texts = {
        "win": _("%s won the throw."),
        "tie": _("%s tied the throw."),
        "loss": _("%s lost the throw."),
    }
    return texts[throw] % (by or _("Somebody"))


def request_lines(use: Activation, aims: Iterable[Aim]) -> list[str]:
    """What may change while a request waits: see `chronicles.core.shown`."""
    targets = [f"{x.target} ({said})" if (said := answer_text(x)) else str(x.target) for x in aims]
    return [f"{use.name} → {', '.join(targets)}" if targets else use.name]


def pool_size(side: Contestant) -> str:
    return str(side.pool) if side.thrown else describe.dice(side.parts)


def pool_lines(contestants: Iterable[Contestant]) -> list[str]:
    line = _("%(name)s with %(dice)s")
    return [line % {"name": x.character, "dice": pool_size(x)} for x in contestants]


def _rounds(contestants: Collection[Contestant]) -> int:
    thrown = sum(bout.won for x in contestants for bout in x.results)
    return thrown or max(len(x.throws) for x in contestants)


def round_line(contestants: Collection[Contestant]) -> str:
    return _("Round %d") % (_rounds(contestants) + 1)


def clash_lines(contestants: Collection[Contestant]) -> list[str]:
    """Likewise for a verdict: each pool, and the round that is to be rolled."""
    return [*pool_lines(contestants), round_line(contestants)]


def counter_names(rules: Rules, character: Character) -> dict[str, str]:
    names = {kind: _("%s damage") % name_of(kind) for kind in rules.ruleset.damage_kinds}
    names |= {tracker.slug: tracker.name for tracker in besides_health(rules, character.sheet)}
    return names | {"tally": _("Checks tallied")}


def _no_change(moves: Iterable[TrackerMove]) -> str:
    if stepped := [name_of(slug) for x in moves if not x.named for slug in x.move.steps]:
        return _("no change to %(trackers)s") % {"trackers": ", ".join(stepped)}
    return _("no change")


def _changes_text(rules: Rules, character: Character, payments: Iterable[Payment]) -> str:
    changes = Counter[str]()
    for payment in (x for x in payments if x.character_id == character.pk):
        changes[payment.tracker] += payment.change
    names = counter_names(rules, character)
    steps = [f"{name} {changes[slug]:+d}" for slug, name in names.items() if changes[slug]]
    return ", ".join(steps).replace("-", "−")


def deed_text(
    rules: Rules, what: str, moves: Collection[TrackerMove], payments: Collection[Payment]
) -> str:
    """“Isolde fed: Vitae +1”, or “Selene used Awe · Selene: Hunger +1”."""
    moved = sorted({x.character: x.named for x in moves}.items(), key=lambda pair: pair[0].name)
    text = what
    for character, named in moved[:MAX_NAMED]:
        text += f" · {character}" if named else ""
        hers = (x for x in moves if x.character == character)
        text += f": {_changes_text(rules, character, payments) or _no_change(hers)}"
    if others := moved[MAX_NAMED:]:
        text += " · " + _("and the trackers of %d more") % len(others)
    return text


def circumstances(throw: str | None, ticked: Collection[str], offered: Iterable[Tick]) -> list[str]:
    """How a ruling was reached."""
    throws = {"win": _("throw won"), "tie": _("throw tied"), "loss": _("throw lost")}
    found = [throws[throw]] if throw else []
    return found + [x.words for x in offered if x.slug in ticked]


def with_details(line: str, details: Collection[str]) -> str:
    return f"{line} ({'; '.join(details)})" if details else line


def remorse_lines(stains: int) -> list[str]:
    return [f"{gettext_lazy('Stains')} {stains}"]


def result_text(rules: Rules, result: Result | None, damage_kind: str = "") -> str:
    """`damage_kind` makes it an attack's."""
    if not result:
        return _("Give the opposing pool")
    if not result.succeeded:
        return _("Miss") if damage_kind else _("Failure")
    if not result.critical:
        text = _("Hit") if damage_kind else _("Success")
    elif rules.ruleset.rolls_dice:
        text = _("Exceptional hit") if damage_kind else _("Exceptional success")
    else:
        text = _("Critical hit") if damage_kind else _("Critical success")
    if wounds := describe.damage(result.wounds):
        return _("%(result)s, %(wounds)s damage") % {"result": text, "wounds": wounds}
    return text


def while_it_lasts(effect: Effect, member: Member) -> str:
    """What it changes while it lasts. A belief changes nothing."""
    if effect.belief:
        return ""
    rules = member.rules
    working = effect.working(rules)
    if not effect.target.is_open_to(member):  # its part was settled by what the target is
        working = working.on_user
    found = [sentences.modifier(rules, x) for x in working.modifiers]
    return " ".join(found + [sentences.outcome(rules, x) for x in working.outcomes])


def tally_lines(tally: int) -> list[str]:
    return [_("Rouse checks tallied: %d") % tally]


def holder_lines(item: Item) -> list[str]:
    return [_("Held by %s") % (item.holder or _("the storytellers"))]
