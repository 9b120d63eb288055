"""Players had nowhere for their own limits but a sheet, which every storyteller reads.

Only text under a label that can mean nothing else is moved. “Lines” may be her character's, and
“Limits” a power's, unless “Veils” stands beside them.
"""

from django.db import migrations
from django.utils.text import slugify

PLAIN = {
    "lines": (
        "lines-and-veils lines-veils linesveils personal-limits player-limits my-limits "
        "hard-limits ooc-limits"
    ).split(),
    "veils": ["veils", "soft-limits"],
}
BESIDE_VEILS = ("lines", "limits")
MAX_LENGTH = 2000


def kind_of(label, labels):
    slug = slugify(label)
    if slug in BESIDE_VEILS and "veils" in map(slugify, labels):
        return "lines"
    return next((kind for kind, slugs in PLAIN.items() if slug in slugs), None)


def take_from_notes(notes, limits):
    """A labelled line goes, and with it a list that follows. Returns what is left."""
    rows = notes.split("\n")
    labels = [row.partition(":")[0] for row in rows if ":" in row]
    kept = []
    kind = None
    for row in rows:
        label, colon, text = row.partition(":")
        if colon and (named := kind_of(label, labels)):
            kind = named
            limits[kind].append(text)
        elif kind and row.lstrip().startswith(("- ", "* ", "• ")):
            limits[kind].append(row.lstrip()[2:])
        else:
            kind = None
            kept.append(row)
    return "\n".join(kept)


def take_limits(character):
    limits = {"lines": [], "veils": []}
    character.notes = take_from_notes(character.notes, limits)
    labels = list(character.details)
    for label in labels:
        if kind := kind_of(label, labels):
            limits[kind] += character.details.pop(label).split("\n")
    return {
        kind: [
            text[start : start + MAX_LENGTH]
            for text in (x.strip(" \t\r*") for x in texts)
            for start in range(0, len(text), MAX_LENGTH)
        ]
        for kind, texts in limits.items()
    }


def move_limits_to_records(apps, schema_editor):
    Character = apps.get_model("characters", "Character")
    SafetyRecord = apps.get_model("chronicles", "SafetyRecord")
    has_moved = False
    # A player with no account could not open a record, so her text stays where it is.
    for character in list(Character.objects.filter(player__user__isnull=False)):
        limits = take_limits(character)
        if not any(limits.values()):
            continue
        record, _made = SafetyRecord.objects.get_or_create(member_id=character.player_id)
        for kind, texts in limits.items():
            setattr(record, kind, list(dict.fromkeys([*getattr(record, kind), *texts])))
        record.save()
        character.save(update_fields=["notes", "details"])
        has_moved = True
    if has_moved:  # the index has a copy, and is filled again if it is empty
        apps.get_model("story", "SearchText").objects.all().delete()
        apps.get_model("story", "SearchEntry").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [
        ("story", "0006_hidden_plots"),
        ("characters", "0006_story_from_details"),
        ("chronicles", "0010_safety"),
    ]

    operations = [migrations.RunPython(move_limits_to_records)]
