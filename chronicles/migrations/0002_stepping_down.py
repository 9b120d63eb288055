from django.db import migrations, models
from django.db.models import Q
from django.utils import timezone


def revoke_invites_of_former_staff(apps, schema_editor):
    """Their invites for players used to outlast them."""
    former = Q(by__role="player") | Q(by__left_at__isnull=False)
    invites = apps.get_model("chronicles", "Invite").objects
    invites.filter(former, revoked_at=None).exclude(uses_left=0).update(revoked_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("chronicles", "0001_initial")]

    operations = [
        migrations.AddField("member", "stepped_down_at", models.DateTimeField(blank=True, null=True)),
        migrations.RunPython(revoke_invites_of_former_staff, migrations.RunPython.noop),
    ]
