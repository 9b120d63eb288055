"""Game night's facts as sentences, for the log and for pages."""

from collections.abc import Iterable

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from conflicts.models import Activation, Aim, Contestant, Item
from rulebook.play.challenges import Result
from rulebook.rulesets import describe
from rulebook.rulesets.rules import Rules

KIND_NAMES = {
    "gaze": gettext_lazy("Gaze"),
    "conversation": gettext_lazy("Talk"),
    "attack": gettext_lazy("Attack"),
    "compelled": gettext_lazy("Compelled"),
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
        "attack": _("%(who)s has attacked %(whom)s"),
        "compelled": _("%(who)s must attend to %(whom)s"),
    }
    return sentences[kind] % {"who": character, "whom": on}


def request_lines(use: Activation, aims: Iterable[Aim]) -> list[str]:
    """What may change while a request waits: see `chronicles.core.shown`."""
    targets = [
        _("%(name)s (relents)") % {"name": x.target} if x.relents else str(x.target) for x in aims
    ]
    return [f"{use.name} → {', '.join(targets)}" if targets else use.name]


def clash_lines(contestants: Iterable[Contestant]) -> list[str]:
    """Likewise for a verdict: each pool, and the round that is to be rolled."""
    line = _("%(name)s with %(dice)s, in round %(round)d")
    return [
        line % {"name": x.character, "dice": describe.dice(x.parts), "round": len(x.throws) + 1}
        for x in contestants
    ]


def remorse_lines(stains: int) -> list[str]:
    return [f"{gettext_lazy('Stains')} {stains}"]


def result_text(rules: Rules, result: Result | None, damage_kind: str = "") -> str:
    """`damage_kind` makes it an attack's."""
    if not result:
        return _("Needs the other pool")
    if not result.succeeded:
        return _("Miss") if damage_kind else _("Failure")
    text = _("Hit") if damage_kind else _("Success")
    if result.critical:
        grade = _("Exceptional %s") if rules.ruleset.rolls_dice else _("Critical %s")
        text = grade % text.lower()
    return ", ".join(filter(None, (text, describe.damage({damage_kind: result.damage}))))


def tally_lines(tally: int) -> list[str]:
    return [_("Rouse checks tallied: %d") % tally]


def holder_lines(item: Item) -> list[str]:
    return [_("Held by %s") % (item.holder or _("the storytellers"))]
