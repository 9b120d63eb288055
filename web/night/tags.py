from collections.abc import Iterable, Mapping
from datetime import datetime, tzinfo
from functools import lru_cache

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.shown import as_shown
from chronicles.models import Member
from conflicts.models import Activation, Challenge, Contestant, Deed, Effect, Item
from conflicts.queries import sight, wording
from conflicts.queries.board import Person
from conflicts.queries.reports import ActivationReport, ChallengeReport
from conflicts.queries.wording import pool_size
from rulebook.character.trackers import Tracker
from rulebook.character.wounds import Wounds
from rulebook.core import dice as rule
from rulebook.core.dice import Part, Roll
from rulebook.core.rule_names import broken_rules
from rulebook.play import rolls
from rulebook.play.challenges import THROWS
from rulebook.play.durations import DAY
from rulebook.rulesets import describe, sentences
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

register = template.Library()
register.filter("size", rule.size)
register.filter("broken_rules", broken_rules)
register.filter("as_shown", as_shown)
register.filter("is_undoable_by", Deed.is_undoable_by)
register.filter("answer", wording.answer_text)
register.filter("claimed", wording.claim_text)
register.filter("tally_lines", wording.tally_lines)
register.filter("remorse_lines", wording.remorse_lines)


@register.filter
def request_lines(use: Activation) -> list[str]:
    return wording.request_lines(use, use.aims.all())


@register.filter
def power_in(use: Activation, rules: Rules) -> Power | None:
    return rules.powers.get(use.power)


@register.filter
def summed(parts: list[Part], rules: Rules | None = None) -> str:
    """“Blood Potency 2 + Auspex 3 = 5 dice”. With `rules`, a thrown pool is a plain number."""
    total = describe.total(rules, parts) if rules else describe.dice(parts)
    return f"{describe.terms(parts)} = {total}"


@register.filter
def clash_pool(side: Contestant) -> str:
    return f"{describe.terms(side.parts)} = {pool_size(side)}"


register.filter(pool_size)


@register.filter
def terms(parts: list[Part]) -> str:
    return describe.terms(parts, "\xa0")  # so that no line ends between a name and its number


@register.filter
def throws(power: Power | None, rules: Rules) -> dict[str, str]:
    """For the buttons of a thrown power, where there is no preview to say what each means."""
    return dict.fromkeys(THROWS, "") if power and rolls.is_thrown(rules, power) else {}


@register.filter
def is_opposed(power: Power | None, rules: Rules) -> bool:
    return bool(power and rolls.is_opposed(rules, power))


@register.filter
def is_disputed(use: Activation) -> bool:
    return any(aim.agrees is False for aim in use.aims.all())


@register.filter
def ticks_asked(use: Activation, member: Member) -> list[str]:
    return ActivationReport(member, use).ticks


register.filter(wording.while_it_lasts)


@register.filter
def names(characters: Iterable[object]) -> str:
    return ", ".join(map(str, characters))


@register.filter
def figures(item: Item, rules: Rules) -> list[str]:
    return [sentences.gear(rules, x) for x in item.figures(rules).values()]


@register.filter
def throw_name(throw: str) -> str:
    return str(wording.THROW_NAMES[throw])


@register.filter
def told_to(challenge: Challenge, member: Member) -> ChallengeReport:
    return ChallengeReport(member, challenge)


@register.filter
def as_a_side(effect: Effect) -> str:
    """The query that puts an effect's user, with it, in the line-up of a new clash."""
    who = effect.user_id
    query = f"who={who}&{who}-using={effect.pk}"
    return query if getattr(effect, "user_is_about", False) else f"{query}&{who}-away=on"


@register.filter
def user_for(effect: Effect, member: Member) -> Character | None:
    return sight.known_user(member, effect)


@register.filter
def percent(chance: float) -> str:
    if 0 < chance < 0.001 or 0.999 < chance < 1:
        return "< 0.1%" if chance < 0.5 else "> 99.9%"
    return f"{chance:.1%}"


@register.filter
def dodgers(people: Iterable[Person]) -> list[Person]:
    return [x for x in people if x.may_dodge]


@register.simple_tag
def dice(roll: Roll, parts: list[Part]) -> SafeString:
    pool = rule.size(parts)
    hits = roll.successes
    faces = ((rule.succeeds(die, pool) and " hit", die) for die in roll.dice or ())
    drawn = format_html_join(" ", '<span class="die{}">{}</span>', ((x or "", y) for x, y in faces))
    words = ngettext("%d success", "%d successes", hits) % hits
    return format_html('<p class="dice">{} <strong>{}</strong></p>', drawn, words)


@register.filter
def boxes(wounds: Wounds) -> SafeString:
    """Health: the boxes left, and then the marked ones from the lightest to the worst."""
    return _boxes(wounds.left, tuple(wounds.marks), describe.damage(wounds.damage) or _("unhurt"))


@lru_cache(maxsize=4096)
def _boxes(left: int, marks: tuple[str, ...], label: str) -> SafeString:
    marked = format_html_join("", '<i class="{}"></i>', zip(marks))
    drawn = '<span class="dots boxes" role="img" aria-label="{}">{}{}</span>'
    return format_html(drawn, label, mark_safe("<b></b>" * left), marked)


@register.filter
def damage(wounds: Wounds) -> str:
    return describe.damage(wounds.damage)


@register.filter
def levels(trackers: Mapping[Tracker, int]) -> SafeString:
    return _levels(
        tuple(
            (tracker.name, level, tracker.maximum)
            for tracker, level in trackers.items()
            if tracker.slug != "health" and (level or tracker.slug != "stains")
        )
    )


@lru_cache(maxsize=4096)
def _levels(rows: tuple[tuple[str, int, int], ...]) -> SafeString:
    return format_html_join(" ", "<span>{} <b>{}</b>/{}</span>", rows)


@register.simple_tag
def options(choices: Iterable[tuple[object, object]], chosen: str) -> SafeString:
    rows = ((key, " selected" if str(key) == chosen else "", label) for key, label in choices)
    return format_html_join("", '<option value="{}"{}>{}</option>', rows)


@register.filter
def lets_follow(effect: Effect, member: Member) -> bool:
    return effect.lets_follow(member)


@register.filter
def words_for(effect: Effect, member: Member) -> str:
    return effect.words_for(member)


@register.filter
def until(effect: Effect) -> str:
    """When it ends. A script turns the `time` into a countdown."""
    if effect.last_count and effect.duration == "turn":
        return _("for this turn")
    if effect.last_count:
        return _("until count %(count)d of turn %(turn)d") % vars(effect.last_count)
    if effect.ends_at and effect.ends_on in ("clock", "dawn"):
        soon = effect.ends_at - effect.began_at <= DAY
        zone = timezone.get_current_timezone()
        return _until(effect.ends_at, zone, effect.ends_on, soon, get_language())
    texts = {"scene": _("for the scene"), "never": _("permanent"), "count": _("for some turns")}
    return texts.get(effect.ends_on, _("until ended"))


@lru_cache(maxsize=2048)
def _until(moment: datetime, zone: tzinfo, ends_on: str, soon: bool, language: str) -> SafeString:
    """`language` is the active one. It keeps each language's words apart in the cache."""
    at = moment.astimezone(zone)
    when = formats.date_format(at, "H:i" if soon else "j M Y, H:i")
    text = _("until dawn, %(when)s") if ends_on == "dawn" else _("until %(when)s")
    return format_html('<time datetime="{}">{}</time>', at.isoformat(), text % {"when": when})
