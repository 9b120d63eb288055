import re

from django.db import migrations

SECRET = re.compile(r"\s?\[ST\](?:(?!\[ST\]).)*?\[/ST\]", re.IGNORECASE | re.DOTALL)


def hide_storytellers_text(apps, schema_editor, **scope):
    """A Grapevine import used to leave [ST]…[/ST] where the player reads it."""
    for character in list(apps.get_model("characters", "Character").objects.filter(**scope)):
        texts = [character.notes, character.public_notes, *character.details.values()]
        if not (secrets := [x.strip() for text in texts for x in SECRET.findall(text)]):
            continue
        character.storyteller_notes = "\n\n".join([character.storyteller_notes, *secrets]).strip()
        character.notes = SECRET.sub("", character.notes).strip()
        character.public_notes = SECRET.sub("", character.public_notes).strip()
        details = {label: SECRET.sub("", x).strip() for label, x in character.details.items()}
        character.details = {label: text for label, text in details.items() if text}
        character.save(update_fields=["storyteller_notes", "notes", "public_notes", "details"])


class Migration(migrations.Migration):
    dependencies = [("larp", "0002_unclaimed_players")]

    operations = [migrations.RunPython(hide_storytellers_text, migrations.RunPython.noop)]
