"""What was called a claim is a promise.

It is copied, and not renamed, so that its indexes leave their names free for the new claims.
"""

import uuid

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

COLUMNS = "id, created_at, invite_id, character_id"


class Migration(migrations.Migration):
    dependencies = [("characters", "0006_story_from_details"), ("chronicles", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Promise",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("character", models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name="promises", to="characters.character")),
                ("invite", models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="promise", to="chronicles.invite")),
            ],
        ),
        migrations.RunSQL(
            f"INSERT INTO characters_promise ({COLUMNS}) SELECT {COLUMNS} FROM characters_claim",
            f"INSERT INTO characters_claim ({COLUMNS}) SELECT {COLUMNS} FROM characters_promise",
        ),
        migrations.DeleteModel(name="Claim"),
    ]
