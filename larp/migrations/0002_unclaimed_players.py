from django.db import migrations

NOBODY = ["", *"- -- – — − ¬ n/a na none null npc spc st gm staff storyteller storytellers".split()]


def give_named_players_a_member(apps, schema_editor, **scope):
    """An import used to keep the name of a player with no account under the sheet's details."""
    Character = apps.get_model("characters", "Character")
    Member = apps.get_model("chronicles", "Member")
    awaited = Member.objects.filter(user=None, left_at=None, **scope)
    members = {(x.chronicle_id, x.known_as.casefold()): x for x in awaited}
    named = Character.objects.filter(player=None, details__has_key="Player", **scope)
    for character in named.exclude(status="withdrawn"):
        name = " ".join(character.details["Player"].split())[:60]
        if name.casefold() in NOBODY:
            continue
        key = (character.chronicle_id, name.casefold())
        if key not in members:
            members[key] = Member.objects.create(chronicle_id=character.chronicle_id, known_as=name)
        character.player = members[key]
        del character.details["Player"]
        character.save(update_fields=["player", "details"])


class Migration(migrations.Migration):
    dependencies = [("larp", "0001_initial"), ("characters", "0001_initial")]

    operations = [migrations.RunPython(give_named_players_a_member, migrations.RunPython.noop)]
