"""The sign-in list, and the storyteller's pack for a night with no devices."""

from collections.abc import Iterable, Iterator, Sequence

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.layout import lay_out
from conflicts.models import Condition, Effect
from conflicts.queries.lineup import Side, contestant
from disciplines.models import DowntimeAction
from exchange.queries.exports import player_of
from printing.pdf.writer import BLOOD, BODY, NAME, PLAIN, SMALL, TITLE, PdfWriter
from printing.queries.pools import pools_in_words, powers_in_words
from printing.queries.powers import power_figures
from printing.queries.selection import Job
from rulebook.core.dice import WILLPOWER_DICE, size
from rulebook.play import clash
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

Columns = dict[str, float]  # heading: share of the width


def title_page(pdf: PdfWriter, job: Job, warning: str = "") -> None:
    pdf.turn()
    night = f" · {job.game.name} · {date_format(job.game.date, _('j F Y'))}" if job.game else ""
    pdf.put(pdf.left, pdf.y + 2, (pdf.chronicle + night).upper(), SMALL, pdf.span)
    pdf.put(pdf.left, pdf.y + 12, pdf.caption, TITLE, pdf.span)
    pdf.put(pdf.left, pdf.y + 12, warning, PLAIN, pdf.span, 1)
    pdf.y += 16


def _header(pdf: PdfWriter, columns: Columns) -> None:
    pdf.row([(name.upper(), SMALL, share) for name, share in columns.items()])
    pdf.rule(pdf.left, pdf.y, pdf.span, BLOOD)


def _table(
    pdf: PdfWriter, columns: Columns, rows: Iterable[Sequence[str]], pad: float = 1.8
) -> None:
    _header(pdf, columns)
    for cells in rows:
        if pdf.y + 28 > pdf.bottom:
            pdf.turn()
            _header(pdf, columns)
        pdf.y += pad - 1.8
        types = [BODY, *[PLAIN] * (len(cells) - 1)]
        pdf.row(list(zip(cells, types, columns.values(), strict=True)), pad)
        pdf.rule(pdf.left, pdf.y, pdf.span)


def sign_in(pdf: PdfWriter, job: Job) -> None:
    title_page(pdf, job)
    columns = {_("Character"): 0.34, _("Player"): 0.22, _("Signature"): 0.3, _("Notes"): 0.14}
    _table(pdf, columns, ([x.name, player_of(x), "", ""] for x in job.characters), 2.7)
    pdf.ruled()


def pack(pdf: PdfWriter, job: Job) -> None:
    title_page(pdf, job, _("For storytellers’ eyes only"))
    rules = job.member.rules
    _challenge_pools(pdf, job)
    pdf.heading(_("Clash of Wills"), 46)
    advice = _("Potency is included. Willpower adds %d, for one who is present and aware.")
    pdf.row([(advice % WILLPOWER_DICE, PLAIN, 1)], 2.5)
    columns = {
        _("Character"): 0.25,
        _("Standing"): 0.21,
        _("Dice, by Discipline"): 0.19,
        _("Powers with another pool, duration included"): 0.35,
    }
    _table(pdf, columns, (_clash_pools(rules, character) for character in job.characters))
    sections = [
        (
            _("What the powers do"),
            {_("Power"): 0.2, _("Challenge and duration"): 0.3, _("What it does"): 0.5},
            powers_in_words(job.member, job.characters),
        ),
        (
            _("Standing effects"),
            {_("On"): 0.25, _("What"): 0.27, _("By"): 0.22, _("Lasts"): 0.26},
            list(_effects(job)),
        ),
        (
            _("Downtime answers"),
            {_("Character"): 0.25, _("Question"): 0.35, _("Answer"): 0.4},
            list(_answers(job)),
        ),
    ]
    for heading, columns, rows in sections:
        pdf.heading(heading, 36)
        if rows:
            _table(pdf, columns, rows)
        else:
            pdf.row([(_("None."), PLAIN, 1)])
    _blank_log(pdf)


def _challenge_pools(pdf: PdfWriter, job: Job) -> None:
    pdf.heading(_("Pools"))
    advice = _("These include the wounds, Conditions and effects of the moment of printing.")
    pdf.row([(advice, PLAIN, 1)], 0)
    if job.member.rules.ruleset.rolls_dice:
        pdf.row([(_("A pool of 0 or less rolls a chance die."), PLAIN, 1)], 0)
    pdf.row([(_("To check people in on paper, print the sign-in list too."), PLAIN, 1)], 2.5)
    for character, figures in pools_in_words(job.member, job.characters).items():
        pdf.need(30)
        pdf.row([(character.name, NAME, 1)], 0.5)
        for label, items in figures.items():
            if items:
                pdf.row([(label, SMALL, 0.13), (" · ".join(items), PLAIN, 0.87)], 0.4)
        pdf.y += 1.5
        pdf.rule(pdf.left, pdf.y, pdf.span)


def _clash_pools(rules: Rules, character: Character) -> list[str]:
    sheet = character.sheet
    layout = lay_out(rules, character)
    potency = clash.potency(rules, sheet)
    usual = []
    others = []
    held: list[tuple[int | None, Power]] = [(None, power) for power in layout.devotions]
    for block in layout.disciplines:
        pool = size(clash.base_pool(rules, sheet, clash.Basis(dots=block.dots)))
        usual.append(f"{block.name} {pool}")
        held += [(pool, power) for power in block.powers]
    for expected, power in held:
        if (own := size(power_figures(rules, sheet, power).clash)) != expected:
            others.append(f"{power.name}\xa0{own}")
    resistance = size(clash.base_pool(rules, sheet, clash.Basis(resistance=True)))
    vitals = [", ".join([layout.lineage, *(f"{x.name} {x.dice}" for x in potency if x.dice)])]
    vitals.append(_("Willpower left %d") % character.counters(rules)["willpower"])
    by_discipline = usual or [_("By Resistance %d") % resistance]
    return [character.name, "\n".join(vitals), "\n".join(by_discipline), ", ".join(others)]


def _effects(job: Job) -> Iterator[list[str]]:
    """All of them: one whose user stays at home can still be met in a clash."""
    effects = Effect.objects.known_to(job.member).select_related("user", "target")
    for effect in effects.order_by("target__folded_name", "began_at"):
        until = describe.duration(effect.duration)
        if effect.ends_at:
            until = _("until %s") % date_format(timezone.localtime(effect.ends_at), "j M Y, H:i")
        pool = contestant(job.member.rules, Side(effect.user, effect=effect)).pool
        what = _("%(power)s (clash pool %(pool)d)") % {"power": effect.name, "pool": pool or 0}
        if effect.words:
            what += f"\n“{effect.words}”"
        if not effect.revealed:
            what += "\n" + _("The target has not been told.")
        yield [effect.target.name, what, effect.user.name, until]
    conditions = Condition.objects.visible_to(job.member).current()
    for condition in conditions.filter(character__in=job.characters).select_related("character"):
        yield [condition.character.name, str(condition), "", _("until lifted")]


def _answers(job: Job) -> Iterator[list[str]]:
    """Those of the latest period that has any, and those that are still held back."""
    actions = DowntimeAction.objects.visible_to(job.member)
    given = Q(status=DowntimeAction.Status.ANSWERED)
    periods = actions.filter(given, period__isnull=False).order_by("-period__opens_at")
    if latest := periods.values_list("period__opens_at", flat=True).first():
        given &= Q(decided_at__gte=latest)
    wanted = given | Q(status=DowntimeAction.Status.HELD)
    actions = actions.filter(wanted, character__in=job.characters)
    actions = actions.as_believed().select_related("character")
    for action in actions.order_by("character", "created_at"):
        held = _("Not yet sent: ") if action.status == action.Status.HELD else ""
        answer = held + (action.answer or _("Forgotten."))
        if action.replaced:
            answer += "\n" + _("The memory was altered. The truth: %s") % action.replaced["answer"]
        yield [action.character.name, action.text, answer]


def _blank_log(pdf: PdfWriter) -> None:
    """Its columns are what the pages will ask for in the morning."""
    uses = {_("Time"): 0.09, _("Who"): 0.2, _("Power"): 0.21, _("On whom"): 0.2}
    uses |= {_("Worked?"): 0.1, _("Cost, and how long"): 0.2}
    clashes = {_("Time"): 0.09, _("Who, with what, and successes"): 0.33}
    clashes |= {_("Against whom, with what, and successes"): 0.38, _("Winner"): 0.2}
    challenges = {_("Time"): 0.09, _("Who"): 0.2, _("With what"): 0.21, _("Against whom"): 0.2}
    challenges |= {_("Result"): 0.15, _("Damage"): 0.15}
    wounds = {_("Time"): 0.09, _("Who"): 0.25}
    wounds |= {_("Wounds, another tracker, or a Condition given or lifted"): 0.66}
    boons = {_("Time"): 0.09, _("Who owes"): 0.22, _("Who is owed"): 0.22}
    boons |= {_("Size of the boon"): 0.17, _("For what"): 0.3}
    others = {_("Time"): 0.09, _("Who"): 0.25, _("XP, a drink (from whom), or a note"): 0.66}
    pdf.turn()
    for heading, columns, until in (
        (_("The night’s log: challenges"), challenges, pdf.h / 2),
        (_("The night’s log: powers"), uses, 0),
        (_("The night’s log: wounds and Conditions"), wounds, pdf.h / 2),
        (_("The night’s log: clashes"), clashes, 0),
        (_("The night’s log: boons"), boons, pdf.h / 2),
        (_("The night’s log: everything else"), others, 0),
    ):
        pdf.heading(heading)
        _header(pdf, columns)
        pdf.ruled(list(columns.values()), until)
