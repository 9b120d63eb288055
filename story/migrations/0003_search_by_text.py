"""The index holds only copies, so it is dropped. `indexing.install` then fills the new one."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0004_court_and_events'),
        ('chronicles', '0006_casework_and_notices'),
        ('story', '0002_casework_and_notices'),
    ]

    operations = [
        migrations.DeleteModel(name='SearchEntry'),
        migrations.RunSQL('DROP TABLE IF EXISTS story_words', migrations.RunSQL.noop),
        migrations.CreateModel(
            name='SearchText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('record', models.UUIDField(db_index=True)),
                ('source', models.UUIDField(db_index=True)),
                ('part', models.PositiveSmallIntegerField(choices=[(0, 'Name'), (1, 'Open'), (2, 'Alterable'), (3, 'Belief'), (4, 'Staff')])),
                ('added_at', models.DateTimeField(null=True)),
                ('text', models.TextField()),
                ('words', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='SearchEntry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('character', 'Character'), ('note', 'Notes'), ('action', 'Action'), ('notice', 'Notice'), ('plot', 'Plot'), ('group', 'Group'), ('game', 'Game'), ('report', 'Report'), ('boon', 'Boon'), ('item', 'Item'), ('door-note', 'Door note'), ('memory', 'Memory')], max_length=20)),
                ('record', models.UUIDField(unique=True)),
                ('leads_to', models.UUIDField()),
                ('title', models.TextField()),
                ('character', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('chronicle', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='chronicles.chronicle')),
            ],
        ),
    ]
