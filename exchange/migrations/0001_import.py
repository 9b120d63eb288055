import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("larp", "0004_import_moves_to_exchange")]

    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.CreateModel(
                name='Import',
                fields=[
                    ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                    ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                    ('name', models.CharField(max_length=255)),
                    ('as_draft', models.BooleanField(default=False)),
                    ('content', models.BinaryField(default=b'')),
                    ('done', models.BooleanField(default=False)),
                    ('format', models.CharField(blank=True, max_length=80)),
                    ('new_characters', models.PositiveIntegerField(default=0)),
                    ('new_entries', models.PositiveIntegerField(default=0)),
                    ('warnings', models.JSONField(default=list)),
                    ('by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='chronicles.member')),
                    ('chronicle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='imports', to='chronicles.chronicle')),
                ],
                options={
                    'db_table': 'larp_import',
                    'ordering': ['-created_at'],
                },
            ),
        ])
    ]
