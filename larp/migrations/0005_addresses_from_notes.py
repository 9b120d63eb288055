"""An import used to write a roster's Email column on the sheet, as a note or a detail."""

import re

from django.db import migrations

LABELLED = re.compile(
    r"(?i)(?:(?:player(?:['’]?s)?|contact|your) )?e-?mail(?: address)?: ([^\s@,;<>]+@[\w.-]+\.\w+)"
)
MAX_LENGTH = 254


def part(text):
    """The paragraphs that are only a labelled address, and the rest of the text."""
    paragraphs = text.replace("\r\n", "\n").split("\n\n")
    found = [x for x in paragraphs if LABELLED.fullmatch(x)]
    return found, "\n\n".join(x for x in paragraphs if x not in found) if found else text


def take_addresses(character):
    found = []
    for label, text in list(character.details.items()):
        if LABELLED.fullmatch(f"{label}: {text}"):
            found.append(f"{label}: {character.details.pop(label)}")
    for field in ("notes", "storyteller_notes"):
        labelled, rest = part(getattr(character, field))
        found += labelled
        setattr(character, field, rest)
    return list(dict.fromkeys(found))


def move_addresses_off_sheets(apps, schema_editor, **scope):
    """An unclaimed sheet's one address is for its invite. Any other is left to the storytellers."""
    RosterAddress = apps.get_model("characters", "RosterAddress")
    characters = apps.get_model("characters", "Character").objects.filter(**scope)
    entries = apps.get_model("characters", "Entry").objects
    imported = entries.filter(kind="opening", reason="Imported").values("character")
    has_moved = False
    for character in list(characters.filter(pk__in=imported).select_related("player")):
        if not (found := take_addresses(character)):
            continue
        player = character.player
        address = LABELLED.fullmatch(found[0])[1]
        is_unclaimed = player and not player.user_id and not player.left_at
        if is_unclaimed and len(found) == 1 and len(address) <= MAX_LENGTH:
            RosterAddress.objects.create(character=character, address=address)
        else:
            kept = [character.storyteller_notes, *found]
            character.storyteller_notes = "\n\n".join(filter(None, kept))
        character.save(update_fields=["notes", "storyteller_notes", "details"])
        has_moved = True
    if has_moved and not scope:  # the index has a copy, and is filled again if it is empty
        apps.get_model("story", "SearchText").objects.all().delete()
        apps.get_model("story", "SearchEntry").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("larp", "0004_import_moves_to_exchange"),
        ("characters", "0008_claims"),
        ("story", "0007_limits_from_sheets"),
    ]

    operations = [migrations.RunPython(move_addresses_off_sheets, migrations.RunPython.noop)]
