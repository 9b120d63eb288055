"""In the first release, the Dead Condition left its character in play."""

from django.db import migrations


def apply_deaths(apps, schema_editor):
    conditions = apps.get_model("conflicts", "Condition").objects
    deaths = conditions.filter(
        slug="dead", ended_at=None, character__status__in=("active", "retired")
    )
    for death in list(deaths.select_related("character", "began_by")):
        character, deed = death.character, death.began_by
        apps.get_model("conflicts", "StatusChange").objects.create(
            chronicle_id=death.chronicle_id,
            deed=deed,
            character=character,
            before=character.status,
            after="dead",
        )
        character.status = "dead"
        character.save(update_fields=["status"])

        pending = {"character": character, "status": "pending"}
        powers = apps.get_model("conflicts", "Activation").objects.filter(**pending)
        powers.update(status="withdrawn", dropped_by=deed)
        apps.get_model("disciplines", "Request").objects.filter(**pending).update(
            status="withdrawn",
            reason="The character left play.",
            decided_by=deed.by_id,
            decided_at=death.created_at,
            hold=None,
        )
        apps.get_model("characters", "Hold").objects.filter(character=character).delete()


class Migration(migrations.Migration):
    dependencies = [("conflicts", "0002_status_changes"), ("disciplines", "0001_initial")]
    operations = [migrations.RunPython(apply_deaths, migrations.RunPython.noop)]
