"""A character's story was text under `details`, and so was many a predator type, sect or Mask."""

from django.db import migrations
from django.utils.text import slugify

from rulebook.rulesets.catalogue import Trait
from rulebook.rulesets.rules import load

LINES = ("concept", "sire", "ambition", "desire")
LISTS = ("convictions", "touchstones", "aspirations")  # their items were parted by semicolons
BATCH = 500


def find_label(details, part):
    """The label that was read for this part. It may be spelled “touchstone” or “Predator”."""
    for spelling in (part.replace("_", "-"), part.removesuffix("s"), part.removesuffix("_type")):
        for label in sorted(details):
            if slugify(label) == spelling:
                return label
    return None


def take_story(character):
    for part in LINES:
        if label := find_label(character.details, part):
            setattr(character, part, character.details.pop(label))
    for part in LISTS:
        if label := find_label(character.details, part):
            items = character.details.pop(label).split(";")
            setattr(character, part, [item.strip() for item in items if item.strip()])


def listed_choice(rules, kind, text):
    """The list's entry, unless the text says more than its name."""
    if any(letter.isalnum() and not slugify(letter) for letter in text):  # in another script
        named = (x for x in rules.traits.of_kind(kind) if x.name.casefold() == text.casefold())
        return next(named, None)
    found = rules.traits.match(f"{kind}:{slugify(text)}")
    return found.entry if found and not found.label else None


def take_choices(character, rules):
    """Returns the changes to her sheet. Text that contradicts the sheet stays as it is."""
    changes = {}
    for kind in rules.ruleset.choices:
        label = find_label(character.details, kind)
        entry = label and listed_choice(rules, kind, character.details[label])
        if not entry:
            continue
        trait = f"{kind}:{entry.slug}"
        if not any(held.startswith(f"{kind}:") for held in character.traits):
            character.traits[trait] = 1
            changes[trait] = [0, 1]
        if trait in character.traits:
            del character.details[label]
    return changes


def add_to_journal(Entry, character, changes):
    """The text came with her opening sheet, so the entry takes that one's author and date."""
    entries = Entry.objects.filter(character=character).order_by("number")
    first = entries.first()
    if not first:  # only in a damaged export, which the audit reports
        return
    Entry.objects.create(
        chronicle_id=character.chronicle_id,
        character=character,
        number=entries.last().number + 1,
        kind="opening",
        changes=changes,
        reason="Was text on the sheet",
        facts={"from_details": True},
        by_id=first.by_id,
        player_id=first.player_id,
        effective_at=first.effective_at,
    )


def move_story_to_fields(apps, schema_editor, **scope):
    Character = apps.get_model("characters", "Character")
    Entry = apps.get_model("characters", "Entry")
    characters = Character.objects.filter(**scope).exclude(details={})
    chronicles = apps.get_model("chronicles", "Chronicle").objects
    for chronicle in chronicles.filter(pk__in=characters.values("chronicle")):
        own = chronicle.catalogue.filter(kind="traits")
        rules = load(chronicle.ruleset).with_listings(Trait.model_validate(x.facts) for x in own)
        found = list(characters.filter(chronicle=chronicle))
        for character in found:
            take_story(character)
            if changes := take_choices(character, rules):
                add_to_journal(Entry, character, changes)
        Character.objects.bulk_update(found, [*LINES, *LISTS, "details", "traits"], BATCH)


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0005_story_fields"),
        ("larp", "0003_storytellers_text"),  # which takes secrets out of `details`
    ]

    operations = [migrations.RunPython(move_story_to_fields)]
