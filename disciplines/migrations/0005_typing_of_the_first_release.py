"""A draft's unsaved form carries what it opened with, so that it undoes no later save.

The first release kept that as JSON, in a field `seen`. It is now form data, in `opened`.
"""

import json
from urllib.parse import parse_qs, urlencode

from django.db import migrations


def as_opened(name, seen):
    """What the form's field of this name showed for the sheet of that time."""
    kind, _colon, rest = name.partition(":")
    if kind == "powers":
        return sorted(x.removeprefix("power:") for x in seen if x.startswith("power:") and seen[x])
    if kind == "named":  # with nothing to compare, its lines are added to the stored ones
        return []
    is_rating = bool(rest) or name in ("potency", "humanity", "generation")
    value = seen.get(name, 0 if is_rating else "")
    if isinstance(value, dict):
        value = [f"{label}: {text}" for label, text in sorted(value.items())]
    text = "\n".join(value) if isinstance(value, list) else str(value)
    return [text.replace("\r\n", "\n")] if text else []


def convert_typing(apps, schema_editor):
    for draft in list(apps.get_model("disciplines", "Draft").objects.exclude(typed="")):
        typed = parse_qs(draft.typed, keep_blank_values=True)
        if "seen" not in typed:
            continue
        seen = json.loads(typed.pop("seen")[0] or "{}")
        disciplines = (x.removeprefix("discipline:") for x in typed if x.startswith("discipline:"))
        names = {*typed, *(f"powers:{x}" for x in disciplines)}  # no tick sends no field
        opened = {name: as_opened(name, seen) for name in sorted(names)}
        typed["opened"] = [urlencode(opened, doseq=True)]
        draft.typed = urlencode(typed, doseq=True)
        draft.save(update_fields=["typed"])


class Migration(migrations.Migration):
    dependencies = [("disciplines", "0004_casework_and_notices")]

    operations = [migrations.RunPython(convert_typing, migrations.RunPython.noop)]
