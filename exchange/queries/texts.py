"""What an import does to the story, details and notes of a character who is here already."""

from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.story import LISTS, STORY_NAMES, part_called
from exchange.reading.builder import LONGEST_NOTES, detail_label
from exchange.reading.cells import tidy
from exchange.reading.values import ImportedCharacter, Reading
from rulebook.core.secret_text import INVISIBLE


def staff_notes(reading: Reading, name: str, notes: str, texts: list[str]) -> str:
    """With those of the texts that they do not hold yet."""
    there = tidy(notes)
    for text in dict.fromkeys(texts):
        if len(notes) + len(text) > 5 * LONGEST_NOTES:
            reading.warn(_("The storytellers’ notes are full, so some text is left out."), name)
            break
        if tidy(text) not in there:
            notes = f"{notes}\n\n{text}".strip()
    return notes


def replaced(
    reading: Reading, character: Character, incoming: ImportedCharacter
) -> dict[str, object]:
    """The fields that change. What the file now keeps from the player leaves her sheet."""
    gone = {detail_label(label) for label, _text in incoming.withheld}
    details = {label: text for label, text in character.details.items() if label not in gone}
    secret = [*incoming.notes.get("storyteller_notes", "").split("\n\n"), *incoming.secrets]
    gone_parts = STORY_NAMES.keys() & map(part_called, gone)
    fields: dict[str, object] = {
        **{part: [] if part in LISTS else "" for part in gone_parts},
        **incoming.story,
        "details": details | incoming.details,
        "notes": _without(character.notes, incoming),
        "public_notes": _without(character.public_notes, incoming),
        "storyteller_notes": staff_notes(
            reading, incoming.name, character.storyteller_notes, secret
        ),
    }
    return {name: value for name, value in fields.items() if value != getattr(character, name)}


def _without(notes: str, incoming: ImportedCharacter) -> str:
    """An earlier import wrote each as a paragraph of its own, with or without its label."""
    padded = f"\n\n{notes}\n\n".replace("\r\n", "\n")
    kept = padded
    for label, text in incoming.withheld:
        text = INVISIBLE.sub("", text).replace("\r\n", "\n").strip()
        for paragraph in (text, f"{detail_label(label)}: {text}", f"{label}: {text}"):
            kept = kept.replace(f"\n\n{paragraph}\n\n", "\n\n")
    return notes if kept == padded else kept.strip()
