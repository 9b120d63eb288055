"""In the first release, the Dead Condition left its character in play, and leaving play ended
nothing that was pending."""

from django.db import migrations
from django.db.models import F
from django.utils import timezone


def apply_deaths(apps, schema_editor, **scope):
    def rows(label):
        return apps.get_model(label).objects.filter(**scope)

    deaths = rows("conflicts.Condition").filter(
        slug="dead", ended_at=None, character__status__in=("active", "retired")
    )
    for death in list(deaths.select_related("character")):
        character = death.character
        rows("conflicts.StatusChange").create(
            chronicle_id=death.chronicle_id,
            deed_id=death.began_by_id,
            character=character,
            before=character.status,
            after="dead",
        )
        rows("characters.Character").filter(pk=character.pk).update(status="dead")
        powers = rows("conflicts.Activation").filter(character=character, status="pending")
        powers.update(status="withdrawn", dropped_by=death.began_by_id)

    gone = rows("characters.Character").filter(status__in=("dead", "retired"))
    pending = {"character__in": gone, "status": "pending"}
    rows("conflicts.Activation").filter(**pending).update(status="withdrawn")
    rows("disciplines.Request").filter(**pending).update(
        status="withdrawn",
        reason="The character left play.",
        decided_by=F("by"),
        decided_at=timezone.now(),
        hold=None,
    )
    apps.get_model("characters.Hold").objects.filter(character__in=gone).delete()


class Migration(migrations.Migration):
    dependencies = [("conflicts", "0002_status_changes"), ("disciplines", "0001_initial")]
    operations = [migrations.RunPython(apply_deaths, migrations.RunPython.noop)]
