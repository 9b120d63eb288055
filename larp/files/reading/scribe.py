"""Writes down what a format finds about one character. What it does not know stays as text."""

import re
from dataclasses import replace
from html import unescape

from django.utils.translation import gettext as _

from characters.models import Status
from characters.models.character import PLAYED
from characters.services.sheets import MOST_DETAILS, MOST_SIGNS, named_trait
from larp.files.reading.cells import INVISIBLE, is_nothing, rating, short, tidy
from larp.files.reading.limits import Unreadable, check_counts
from larp.files.reading.values import Arrival, Reading
from rulebook.sheet import MOST_TRAITS, comes_with_dots, highest, newborn, slug_of, trait_name
from rulebook.trackers import trackers

LONGEST_NAME, LONGEST_DETAIL, LONGEST_NOTES = 120, 1800, 20_000


def in_words(value: object) -> str:
    """Any JSON as plain text, without its markup or its empty parts."""
    if isinstance(value, dict):
        return ", ".join(f"{k} {text}" for k, v in value.items() if (text := in_words(v)))
    if isinstance(value, list):
        return "; ".join(filter(None, map(in_words, value)))
    lines = re.sub(r"(?i)</(p|div|li|h\d)>|<br ?/?>", "\n", str(value or ""))
    return unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", lines)).strip()


class Scribe:
    def __init__(self, reading: Reading, name: str, place: str) -> None:
        self.reading, self.rules, self.place = reading, reading.rules, place
        self.arrival = Arrival(tidy(name))
        self.ratings: dict[str, int] = {}
        if not 0 < len(self.arrival.name) <= LONGEST_NAME:
            raise self.refusal(
                _("a character needs a name of 1 to %(most)d letters."), LONGEST_NAME
            )

    def refusal(self, message: str, most: int) -> Unreadable:
        return Unreadable(f"{self.place}: " + message % {"most": most})

    def warn(self, message: str, **facts: object) -> None:
        self.reading.warn(message, self.arrival.name, **facts)

    def note(self, text: str, field: str = "notes") -> None:
        notes, text = self.arrival.notes, INVISIBLE.sub("", text).replace("\r\n", "\n").strip()
        notes[field] = f"{notes.get(field, '')}\n\n{text}".strip()
        if len(notes[field]) > LONGEST_NOTES:
            raise self.refusal(_("notes may run to %(most)d letters."), LONGEST_NOTES)

    def detail(self, label: str, text: str) -> None:
        if is_nothing(text):
            return
        details, label = self.arrival.details, tidy(label.replace(":", " "))[:120] or _("Other")
        joined = ", ".join(filter(None, (details.get(label), tidy(text))))
        if len(joined) > LONGEST_DETAIL or len(details) >= MOST_DETAILS - 2:
            self.note(f"{label}: {text}")
        else:
            details[label] = joined

    def unknown(self, what: str, name: str, label: str, text: str) -> None:
        self.detail(label, text)
        message = _("The %(what)s “%(name)s” is not known here, and stays on the sheet as text.")
        self.warn(message, what=what, name=short(name))

    def identity(self, part: str, name: str) -> None:
        """The creature, the clan or the chosen Discipline."""
        kind, label = {
            "creature": ("creature", _("Creature")),
            "clan": ("clan", _("Clan")),
            "chosen_discipline": ("discipline", _("Chosen Discipline")),
        }[part]
        if slug := self.reading.words.slug(kind, name):
            self.arrival.sheet = self.arrival.sheet.after({part: ["", slug]})
        elif not is_nothing(name):
            self.unknown(label.lower(), name, label, name)

    def status(self, text: str) -> None:
        if (status := tidy(text).lower()) in PLAYED:
            self.arrival.status = Status(status)
        elif not is_nothing(text):
            self.unknown(_("status"), text, _("Status"), text)

    def generation(self, text: str) -> None:
        """Other programs keep it as free text."""
        try:
            self.rate("generation", rating(text)[0])
        except ValueError:
            self.unknown(_("generation"), text, _("Generation"), text)

    def rate(self, trait: str, dots: int) -> None:
        name, most = self.arrival.names.get(trait) or trait_name(self.rules, trait), highest(trait)
        if not 0 <= dots <= most:
            self.detail(_("%(name)s in the file") % {"name": name}, str(dots))
            message = _("%(name)s runs from 0 to %(most)d here. The file’s %(dots)d stays as text.")
            self.warn(message, name=name, most=most, dots=dots)
            dots = min(max(dots, 0), most)
        if self.ratings.get(trait) and dots and dots != self.ratings[trait]:
            self.warn(_("%(name)s is given twice. The higher rating is taken."), name=name)
        self.ratings[trait] = max(dots, self.ratings.get(trait, 0))
        if len(self.ratings) > MOST_TRAITS - 20:  # leaves room for what every sheet starts with
            raise self.refusal(_("a sheet holds at most %(most)d traits."), MOST_TRAITS - 20)

    def trait(self, kind: str, name: str, dots: int) -> None:
        """An Attribute, a Skill or a Discipline, or one of the kinds that are named freely."""
        name = tidy(name)
        listed = {"attribute": _("Attribute"), "skill": _("Skill"), "discipline": _("Discipline")}
        if kind in listed:
            if slug := self.reading.words.slug(kind, name):
                self.rate(f"{kind}:{slug}", dots)
            elif dots:
                self.unknown(listed[kind], name, name, str(dots))
            return
        trait = named_trait(kind, name)
        fits = dots and slug_of(trait) and len(name) <= 80 and trait not in self.ratings
        if fits and kind in self.rules.ruleset.named_kinds:
            self.arrival.names[trait] = name
            self.rate(trait, dots)
        elif name:
            self.detail(kind.title(), f"{name} {dots or ''}")
            self.warn(
                _("“%(name)s” has no place for its dots, and stays as text."), name=short(name)
            )

    def power(self, name: str, discipline: str = "") -> None:
        """One that the file puts in another Discipline merely shares a name with ours."""
        slug = self.reading.words.slug("power", name)
        theirs = self.reading.words.slug("discipline", discipline)
        if slug and (not discipline or theirs in self.rules.powers[slug].disciplines):
            self.rate(f"power:{slug}", 1)
        elif not is_nothing(name):
            text = f"{name} ({discipline.title()})" if discipline else name
            self.unknown(_("power"), name, _("Other powers"), text)

    def signs(self, signs: list[str]) -> None:
        self.arrival.signs = [tidy(sign)[:2000] for sign in signs[:MOST_SIGNS] if tidy(sign)]

    def finish(self) -> None:
        arrival, rules = self.arrival, self.rules
        start = newborn(rules, arrival.sheet.creature, arrival.sheet.clan)
        sheet = replace(arrival.sheet, traits=start.traits).with_ratings(self.ratings)
        for power in map(rules.powers.__getitem__, sheet.of_kind("power")):
            if power.discipline and power.level > sheet.dots(power.discipline):
                message = _("%(power)s is level %(level)d here, above their dots. It is kept.")
                self.warn(message, power=power.name, level=power.level)
            elif comes_with_dots(rules, power):
                sheet = sheet.with_ratings({f"power:{power.slug}": 0})
        if rules.ruleset.picks_powers:
            picked = [rules.powers[slug].discipline for slug in sheet.of_kind("power")]
            for slug, dots in sheet.of_kind("discipline").items():
                if dots > picked.count(slug):
                    name = rules.disciplines[slug].name
                    self.warn(_("%(name)s has a power still to be picked."), name=name)
        theirs = trackers(rules, sheet)
        levels = {slug: level for slug, level in arrival.trackers.items() if slug in theirs}
        arrival.trackers = {x: min(max(n, 0), theirs[x].most) for x, n in levels.items()}
        arrival.sheet = sheet
        self.reading.characters.append(arrival)
        check_counts(characters=len(self.reading.characters))
