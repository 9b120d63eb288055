from django.db import migrations


class Migration(migrations.Migration):
    """`exchange` was released under this app's label, so its first migrations lie here."""

    dependencies = [("larp", "0003_storytellers_text")]

    # The table stays, and exchange's first migration takes it over.
    operations = [
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Import")])
    ]
