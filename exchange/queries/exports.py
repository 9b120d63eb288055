"""One character as JSON, and the roster and ledger as spreadsheets. All of them import again.

Their own words are English, whoever asks, since that is how the importer knows them.
"""

import io
from base64 import b64encode
from collections.abc import Iterable, Iterator
from typing import Any

from defusedcsv import csv
from django.utils.translation import override
from pydantic_core import to_json

from characters.models import Character, Entry, Kind, Status
from characters.models.character import EVER_IN_PLAY
from characters.models.journal import public_reason
from characters.queries.ledger import balances
from characters.queries.story import CHOICE_NAMES, LISTS, STORY_NAMES, by_part
from chronicles.models import Member
from exchange.formats.seneschal import CHARACTER, VERSIONS
from exchange.reading.builder import BULLET
from exchange.reading.headings import meanings
from rulebook.character.sheet import IDENTITY, Sheet, is_trait, kind_of, slug_of
from rulebook.core.secret_text import INVISIBLE
from rulebook.core.typed_traits import write_traits
from rulebook.core.xp import number

Rows = Iterator[list[Any]]
NOTES = ("public_notes", "notes", "storyteller_notes")


def player_of(character: Character) -> str:
    """A member, or somebody who has yet to claim the sheet. Never one who has left."""
    return str(character.player) if character.player and not character.player.left_at else ""


def _notes(member: Member) -> tuple[str, ...]:
    return NOTES if member.is_storyteller else NOTES[:2]


def _reason(member: Member, reason: str) -> str:
    return reason if member.is_storyteller else public_reason(reason)


def character_json(member: Member, character: Character) -> bytes:
    entries = Entry.objects.visible_to(member).filter(character=character).ledger()
    fields = ["name", *IDENTITY, "traits", "names", *STORY_NAMES, "details", "trackers", "signs"]
    fields += _notes(member)
    facts = {
        "format": CHARACTER,
        "version": VERSIONS[CHARACTER],
        "ruleset": member.chronicle.ruleset,
        "status": Status.ACTIVE if character.is_unapproved else character.status,
        **{name: getattr(character, name) for name in fields},
        "portrait": character.portrait and b64encode(character.portrait.image).decode(),
        "died_on": character.died_on if character.is_dead else None,
        "cause_of_death": character.cause_of_death if character.is_dead else "",
        "ledger": [
            {
                "at": entry.effective_at,
                "kind": Kind.AWARD if entry.kind == Kind.AWARD else Kind.SPEND,
                "amount": number(entry.xp),
                "reason": _reason(member, entry.reason),
            }
            for entry in entries
        ],
    }
    return to_json(facts, indent=1)


def _headings(member: Member) -> dict[str, str]:
    with override(None):
        return meanings(member.rules) | {part: str(name) for part, name in STORY_NAMES.items()}


def _listed(names: Iterable[str]) -> str:
    text = "; ".join(sorted(names))
    return f"{text};" if "," in text else text  # so that no comma is taken to part the list


def _one_a_line(part: str, lines: list[str]) -> str:
    if part in LISTS and len(lines) == 1 and ";" in lines[0]:
        return BULLET + lines[0]  # so that no semicolon is taken to part the list
    return "\n".join(lines)


def _rated(names: dict[str, str], sheet: Sheet, kind: str) -> str:
    held = [(name, sheet.rating(trait)) for trait, name in names.items() if kind_of(trait) == kind]
    return "; ".join(write_traits(held, kind))


def roster(member: Member) -> Rows:
    rules = member.rules
    headings = _headings(member)
    lists = [f"list:{kind}" for kind in rules.ruleset.named_kinds]
    traits = [meaning for meaning in headings if is_trait(rules, meaning)]
    first = ["name", "player", "status", "listed", *IDENTITY, "earned", "spent", "available"]
    columns = [*first, *traits, "powers", *lists, "details", "signs", *_notes(member)]
    columns += STORY_NAMES
    yield [headings[meaning] for meaning in columns]
    characters = Character.objects.open_to(member).filter(status__in=EVER_IN_PLAY)
    funds = balances(characters)
    for character in characters.select_related("player__user").iterator():
        sheet = character.sheet
        xp = funds[character.pk]
        with override(None):
            named = {trait: character.trait_name(rules, trait) for trait in sheet.traits}
            chosen = [
                (str(CHOICE_NAMES[kind]), named[f"{kind}:{sheet.choice(kind)}"])
                for kind in rules.ruleset.choices
                if sheet.choice(kind)
            ]
        details = [*chosen, *character.details.items()]
        cells = {
            **{name: getattr(character, name) for name in ("name", "status", *NOTES)},
            **{trait: sheet.rating(trait) for trait in traits},
            **{meaning: _rated(named, sheet, slug_of(meaning)) for meaning in lists},
            **{part: _one_a_line(part, lines) for part, lines in by_part(character).items()},
            "player": player_of(character),
            "listed": "yes" if character.listed else "no",
            "creature": rules.creatures[sheet.creature].name,
            "clan": sheet.clan and rules.clans[sheet.clan].name,
            "chosen_discipline": (x := sheet.chosen_discipline) and rules.disciplines[x].name,
            "earned": number(xp.earned),
            "spent": number(xp.spent),
            "available": number(xp.unspent),
            "powers": _listed(name for trait, name in named.items() if kind_of(trait) == "power"),
            "details": "\n".join(f"{label}: {text}" for label, text in details),
            "signs": "\n".join(character.signs),
        }
        yield [cells[meaning] for meaning in columns]


def ledger(member: Member) -> Rows:
    headings = _headings(member)
    zone = member.chronicle.zone
    yield [headings[meaning] for meaning in ("date", "name", "xp", "kind", "reason")]
    entries = Entry.objects.visible_to(member).ledger().filter(character__status__in=EVER_IN_PLAY)
    fields = ("effective_at", "character__name", "xp", "kind", "reason")
    for at, name, xp, kind, reason in entries.values_list(*fields).iterator():
        said = ("award", "deduction") if kind == Kind.AWARD else ("refund", "spend")
        local = at.astimezone(zone).replace(tzinfo=None, microsecond=0)
        yield [local, name, number(xp), said[xp < 0], _reason(member, reason)]


def as_xlsx(tabs: dict[str, Rows]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def text(value: str) -> Any:
        cell = WriteOnlyCell(sheet, INVISIBLE.sub("", value))
        cell.data_type = "s"  # the library would take “=…” for a formula
        return cell

    book = Workbook(write_only=True)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        header = next(rows)
        sheet.freeze_panes = "B2"
        for index, heading in enumerate(header, 1):
            wide = index < 3 or index == len(header)
            width = 26 if wide else max(len(heading) + 3, 10)
            sheet.column_dimensions[get_column_letter(index)].width = width
        bold = list(map(text, header))
        for cell in bold:
            cell.font = Font(bold=True)
        sheet.append(bold)
        for row in rows:
            sheet.append([(x and text(x)) or None if isinstance(x, str) else x for x in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue().encode("utf-8-sig")  # without the mark, Excel reads it as Windows text
