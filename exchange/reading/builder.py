"""Builds one imported character from what a format finds. Anything unknown stays as text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, ngettext, override

from characters.models.character import named_trait
from characters.queries import story
from characters.services.sheets import MAX_DETAILS, MAX_SIGNS
from exchange.reading.cells import is_nothing, rating, short, tidy
from exchange.reading.limits import Unreadable, check_counts
from exchange.reading.values import ImportedCharacter, Reading
from exchange.reading.words import STATUSES, key
from rulebook.character.figures import health_boxes
from rulebook.character.sheet import (
    MAX_TRAITS,
    Sheet,
    comes_with_dots,
    highest,
    is_trait,
    kind_of,
    slug_of,
    starting_sheet,
    trait_name,
)
from rulebook.character.trackers import moved, trackers, wounds
from rulebook.core.secret_text import INVISIBLE
from rulebook.core.typed_traits import USUAL_DOTS
from rulebook.core.words import title
from rulebook.learning import slots

LONGEST_NAME = 120
LONGEST_NOTES = 20_000
BULLET = "• "
LINEAGE = re.compile(
    "(?i)antitribu|giovanni|cappadocian|samedi|harbinger"
)  # more than a clan's name
FIXED_KINDS = {
    "attribute": gettext_lazy("Attribute"),
    "skill": gettext_lazy("Skill"),
    "discipline": gettext_lazy("Discipline"),
}


def detail_label(label: str) -> str:
    return tidy(label.replace(":", " "))[:120] or "Other"


def _lines_of(text: str) -> list[str]:
    lines = (tidy(line).removeprefix(BULLET) for line in text.splitlines())
    return [line for line in lines if line]


def _items_of(text: str) -> list[str]:
    """A list has an item to a line. If it is all on one line, semicolons part its items."""
    lines = _lines_of(text)
    if len(lines) == 1 and not text.lstrip().startswith(BULLET):
        return lines[0].split(";")
    return lines


class SheetBuilder:
    def __init__(self, reading: Reading, name: str, place: str) -> None:
        self.reading = reading
        self.rules = reading.rules
        self.place = place
        self.incoming = ImportedCharacter(tidy(name))
        self.ratings: dict[str, int] = {}
        self.named: list[tuple[str, str, int, str]] = []  # kind, name, dots and label
        self.lengths: dict[str, int] = {}  # of Health and Willpower, as the file has them
        if not 0 < len(self.incoming.name) <= LONGEST_NAME:
            raise self.refusal(
                _("a character needs a name of 1 to %(most)d letters."), LONGEST_NAME
            )

    def refusal(self, message: str, most: int) -> Unreadable:
        return Unreadable(f"{self.place}: " + message % {"most": most})

    def warn(self, message: str, **facts: object) -> None:
        self.reading.warn(message, self.incoming.name, **facts)

    def note(self, text: str, field: str = "notes") -> None:
        notes = self.incoming.notes
        text = INVISIBLE.sub("", text).replace("\r\n", "\n").strip()
        notes[field] = f"{notes.get(field, '')}\n\n{text}".strip()
        if len(notes[field]) > LONGEST_NOTES:
            raise self.refusal(_("notes may run to %(most)d letters."), LONGEST_NOTES)

    def describe(self, label: str, text: str) -> None:
        """A description, perhaps from a book. If it is too long it is left out, and not refused."""
        if text and len(self.incoming.notes.get("notes", "") + label + text) < LONGEST_NOTES - 4:
            self.note(f"{label}: {text}")
        elif text:
            message = _("The notes are full, so the text of “%(name)s” is left out.")
            self.warn(message, name=short(label))

    def for_staff(self, label: str, text: str) -> None:
        """For text that may be a secret: it goes in the storytellers' notes."""
        self.note(f"{label}: {text}", "storyteller_notes")
        self.incoming.withheld.append((label, text))

    def keep_secrets(self, secrets: list[str]) -> None:
        if secrets:
            self.incoming.secrets += secrets
            self.warn(_("Text that is marked as secret goes in the storytellers’ notes only."))

    def keep_unknown_fields(self, texts: dict[str, str]) -> None:
        if texts:
            self.incoming.secrets += [f"{label}: {text}" for label, text in texts.items()]
            message = _(
                "These are not known here, so they go in the storytellers’ notes: %(names)s."
            )
            self.warn(message, names=", ".join(map(short, list(texts)[:50])))

    def leave_out(self, names: Iterable[str]) -> None:
        if listed := ", ".join(map(short, list(dict.fromkeys(names))[:50])):
            self.warn(_("These parts of the file are left out: %(names)s."), names=listed)

    def tell(self, part: str, items: Iterable[str]) -> None:
        """Adds to a part of her story. What the field has no room for goes in her notes."""
        new = [tidy(item) for item in items if tidy(item)]
        if not new:
            return
        lines = [*story.as_lines(self.incoming.story.get(part, "")), *new]
        if len("; ".join(lines)) > story.MAX_LENGTH:
            self.note(f"{part.capitalize()}: " + "\n".join(new))
        else:
            self.incoming.story[part] = lines if part in story.LISTS else "; ".join(lines)

    def detail(self, label: str, text: str) -> None:
        """Labelled text. It goes to the field of that name, if a character has one.

        A label of our own is never translated: it names a field, and a later import replaces by it.
        """
        if is_nothing(text):
            return
        details = self.incoming.details
        label = detail_label(label)
        if (part := story.part_called(label)) in story.STORY_NAMES:
            self.tell(part, _items_of(text) if part in story.LISTS else _lines_of(text))
            return
        joined = ", ".join(filter(None, (details.get(label), "; ".join(_lines_of(text)))))
        if len(joined) > story.MAX_LENGTH or len(details) >= MAX_DETAILS - 2:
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
            "creature": ("creature", gettext_noop("Creature")),
            "clan": ("clan", gettext_noop("Clan")),
            "chosen_discipline": ("discipline", gettext_noop("Chosen Discipline")),
        }[part]
        if slug := self.reading.words.slug(kind, name):
            self.incoming.sheet = self.incoming.sheet.after({part: ["", slug]})
            if part == "clan" and LINEAGE.search(name) and not LINEAGE.search(slug):
                self.detail("Lineage", name)
        elif not is_nothing(name):
            self.unknown(_(label).lower(), name, label, name)

    def status(self, text: str) -> None:
        if status := STATUSES.get(key(text)):
            self.incoming.status = status
        elif not is_nothing(text):
            self.unknown(_("status"), text, "Status", text)

    def generation(self, text: str) -> None:
        """Other programs keep it as free text."""
        try:
            self.rate("generation", rating(text)[0])
        except ValueError:
            self.unknown(_("generation"), text, "Generation", text)

    def is_thin_blooded(self, generation: int) -> bool:
        """Only for them is a Blood Potency of 0 meant."""
        _least, most = self.rules.ruleset.generations.get(generation, (1, 1))
        return not most or self.incoming.sheet.clan == self.reading.words.slug("clan", "thin-blood")

    def wounds(self, label: str, normal: int, aggravated: int) -> None:
        kinds = (("%d normal", normal), ("%d aggravated", aggravated))
        self.as_text(label, ", ".join(text % count for text, count in kinds if count))

    def damage(self, normal: int, aggravated: int) -> None:
        kinds = self.rules.ruleset.damage_kinds
        self.incoming.trackers |= {kinds[0]: normal, kinds[-1]: aggravated}

    def as_text(self, label: str, value: object) -> None:
        """What a sheet has no field for."""
        if value:
            self.detail(label, str(value))
            self.warn(_("“%(name)s” has no field here, and stays as text."), name=short(label))

    def _name_of(self, trait: str) -> str:
        return self.incoming.names.get(trait) or trait_name(self.rules, trait)

    def rate(self, trait: str, dots: int) -> None:
        if not 0 <= dots <= (most := highest(trait)):
            name = self._name_of(trait)
            with override(None):
                self.detail(f"{self._name_of(trait)} in the file", str(dots))
            message = _("%(name)s runs from 0 to %(most)d here. The file’s %(dots)d stays as text.")
            self.warn(message, name=name, most=most, dots=dots)
            dots = min(max(dots, 0), most)
        if self.ratings.get(trait) and dots and dots != self.ratings[trait]:
            message = _("%(name)s is given twice. The higher rating is taken.")
            self.warn(message, name=self._name_of(trait))
        self.ratings[trait] = max(dots, self.ratings.get(trait, 0))
        if len(self.ratings) > MAX_TRAITS - 20:  # leaves room for what every sheet starts with
            raise self.refusal(_("a sheet holds at most %(most)d traits."), MAX_TRAITS - 20)

    def trait(self, kind: str, name: str, dots: int, label: str = "") -> None:
        """An Attribute, a Skill or a Discipline, or one of the kinds that are named freely."""
        name = tidy(name)
        if kind in FIXED_KINDS:
            if slug := self.reading.words.slug(kind, name):
                self.rate(f"{kind}:{slug}", dots)
            elif dots:
                self.unknown(str(FIXED_KINDS[kind]), name, name, str(dots))
            return
        lists = self.rules.traits
        is_listed = lists.entry(named_trait(kind, name))
        if (
            kind in ("merit", "background")
            and not is_listed
            and lists.entry(named_trait("flaw", name))
        ):
            kind = "flaw"  # or its dots could be spent
        self.named.append((kind, name, dots, label))
        if len(self.named) > 2 * MAX_TRAITS:
            raise self.refusal(_("a sheet holds at most %(most)d traits."), MAX_TRAITS - 20)

    def feature(self, kind: str, name: str, dots: int, label: str = "") -> None:
        """From a program, which gives 0 for a listed trait that has no choice of dots."""
        name = name.replace("[", "(").replace("]", ")")
        entry = self.rules.traits.entry(named_trait(kind, name))
        if entry and not dots and len(entry.dots) == 1:
            dots = entry.dots[0]
        self.trait(kind, name, dots, label)

    def specialty(self, name: str, skill: str) -> None:
        skill = title(self.reading.words.slug("skill", skill) or skill)
        self.trait("specialty", f"{name} ({skill})" if skill else name, 1)

    def exactly(self, trait: str, dots: int, name: str = "") -> None:
        """A trait under its own key. A second choice of one kind stays as text."""
        kind = kind_of(trait)
        chosen = kind in self.rules.ruleset.choices
        if is_trait(self.rules, trait) and not (chosen and self._has_chosen(kind)):
            self.rate(trait, min(dots, 1) if chosen else dots)
            self.incoming.names |= {trait: tidy(name)[:80]} if tidy(name) else {}
        else:
            self.trait(kind, name or title(slug_of(trait)), dots)

    def _has_chosen(self, kind: str) -> bool:
        return any(kind_of(trait) == kind for trait in self.ratings)

    def _choose_from_details(self) -> None:
        so_far = self.incoming.sheet.with_ratings(self.ratings)
        found = story.sort_details(self.rules, so_far, self.incoming.details)
        self.incoming.details = found.rest
        for trait, dots in found.choices.items():
            self.rate(trait, dots)

    def _rate_named(self) -> None:
        """Two Contacts stay two: each takes its label, or else a number, into its name."""
        times = Counter(named_trait(*x[:2]) for x in self.named)
        met = Counter[str]()
        for kind, name, dots, label in self.named:
            met[trait := named_trait(kind, name)] += 1
            if times[trait] > 1 and slug_of(trait):
                self.warn(_("“%(name)s” is given more than once. Each is kept."), name=short(name))
                labelled = f"{name} ({tidy(label)})"
                if (
                    label
                    and len(labelled) <= 80
                    and named_trait(kind, labelled) not in self.ratings
                ):
                    name = labelled
                elif trait in self.ratings:
                    name = f"{name} (#{met[trait]})"
            self._rate_one_named(kind, name, dots)

    def _rate_one_named(self, kind: str, name: str, dots: int) -> None:
        trait = named_trait(kind, name)
        found = self.rules.traits.match(trait)
        listed = self.rules.traits.spelling(trait)
        # One that the file puts under a neighbouring kind stays there, and counts as the list's.
        if found and found.entry.kind == kind and listed not in self.ratings:
            trait = listed
            name = name if found.label else found.entry.name
        fits = dots and slug_of(trait) and len(name) <= 80 and trait not in self.ratings
        if fits and kind in self.rules.ruleset.named_kinds:
            self.incoming.names[trait] = name
            self.rate(trait, dots)
            if USUAL_DOTS < dots <= highest(trait):
                self.warn(_("“%(name)s” is given %(dots)d dots."), name=name, dots=dots)
        elif name:
            self.detail(kind.title(), f"{name} {dots or ''}")
            self.warn(
                _("“%(name)s” has no place for its dots, and stays as text."), name=short(name)
            )

    def power(self, name: str, discipline: str = "") -> None:
        """One that the file puts in another Discipline merely shares a name with ours."""
        slug = self.reading.words.slug("power", name)
        theirs = self.reading.words.slug("discipline", discipline)
        ours = self.rules.powers.get(slug or "")
        # An amalgam belongs to its own Discipline, and not to the second one that it needs.
        if ours and (
            not discipline or theirs in ([ours.discipline] if ours.discipline else ours.disciplines)
        ):
            self.rate(f"power:{slug}", 1)
        elif not is_nothing(name):
            text = f"{name} ({discipline.title()})" if discipline else name
            self.unknown(_("power"), name, "Other powers", text)

    def signs(self, signs: list[str]) -> None:
        if signs[MAX_SIGNS:]:
            self.note("\n".join(signs[MAX_SIGNS:]))
            self.warn(
                _("Signs of the Beast past the first %(most)d go in the notes."), most=MAX_SIGNS
            )
        self.incoming.signs = [tidy(sign)[:2000] for sign in signs[:MAX_SIGNS] if tidy(sign)]

    def finish(self) -> None:
        incoming = self.incoming
        rules = self.rules
        self._rate_named()
        self._choose_from_details()
        start = starting_sheet(rules, incoming.sheet.creature, incoming.sheet.clan)
        sheet = replace(incoming.sheet, traits=start.traits).with_ratings(self.ratings)
        held = {power.slug: power for power in slots.held(rules, sheet)}
        for power in map(held.__getitem__, sheet.of_kind("power")):
            if power.discipline and power.level > sheet.dots(power.discipline):
                message = _("%(power)s is level %(level)d here, above their dots. It is kept.")
                self.warn(message, power=power.name, level=power.level)
            elif comes_with_dots(rules, power):
                sheet = sheet.with_ratings({f"power:{power.slug}": 0})
        if rules.ruleset.picks_powers:
            picked = [held[slug].discipline for slug in sheet.of_kind("power")]
            for slug, dots in sheet.of_kind("discipline").items():
                name = rules.disciplines[slug].name
                count = picked.count(slug)
                if dots > count:
                    message = ngettext(
                        "%(name)s has a power still to be picked.",
                        "%(name)s has %(count)d powers still to be picked.",
                        dots - count,
                    )
                    self.warn(message, name=name, count=dots - count)
                elif dots < count:
                    message = _(
                        "%(name)s %(dots)d has %(count)d powers, more than its dots. They are kept."
                    )
                    self.warn(message, name=name, dots=dots, count=count)
        if self.lengths or incoming.trackers:
            self._fit_trackers(sheet)
        incoming.sheet = sheet
        self.reading.characters.append(incoming)
        check_counts(characters=len(self.reading.characters))

    def _fit_trackers(self, sheet: Sheet) -> None:
        incoming = self.incoming
        rules = self.rules
        boxes = health_boxes(rules, sheet)
        theirs = trackers(rules, sheet, boxes)
        for slug, length in self.lengths.items():
            if length and length != theirs[slug].maximum:
                facts = {"name": theirs[slug].name, "ours": theirs[slug].maximum, "theirs": length}
                self.detail(f"{title(slug)} in the file", str(length))
                self.warn(
                    _("%(name)s comes to %(ours)d here. The file’s %(theirs)d stays as text."),
                    **facts,
                )
        given = {slug: max(level, 0) for slug, level in incoming.trackers.items()}
        fitting = {x: n for x, n in given.items() if x != "health"}
        if "health" in given:  # the boxes left
            fitting[rules.ruleset.damage_kinds[0]] = max(boxes - given["health"], 0)
        fitting |= wounds(rules, sheet, fitting, boxes).damage
        incoming.trackers = moved(rules, sheet, fitting, {})
        for slug in ("stains", *rules.ruleset.damage_kinds):
            if given.get(slug, 0) > incoming.trackers.get(slug, 0):  # there is no room for it
                self.as_text(f"{title(slug)} in the file", given[slug])
