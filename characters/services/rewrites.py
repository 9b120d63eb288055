"""What is written about a character while her rewrite is open, on either sheet, is kept."""

from collections.abc import Mapping
from typing import Any

from characters.models import Character
from characters.models.character import UNAPPROVED
from characters.queries.story import STORY_NAMES
from rulebook.core.words import fold

REPLACED = ("name", *STORY_NAMES, "details", "domitor")  # by the rewrite's, once it is approved
REWRITTEN = (*REPLACED, "names")  # a rewrite starts with its own copy of these
NOTES = ("public_notes", "notes", "storyteller_notes")


def pass_to_rewrite(character: Character, fields: Mapping[str, Any]) -> None:
    """Call it before her `fields` change. What the rewrite has changed for itself stays."""
    changed = {field: fields[field] for field in REWRITTEN if field in fields}
    if not changed:
        return
    for rewrite in character.rewrites.filter(status__in=UNAPPROVED):
        for field, new in changed.items():
            merged = _follow(getattr(character, field), new, getattr(rewrite, field))
            setattr(rewrite, field, merged)
        rewrite.folded_name = fold(rewrite.name)
        rewrite.save(update_fields=[*changed, "folded_name"])


def _follow(old: Any, new: Any, own: Any) -> Any:
    """The rewrite's value after the character's has gone from `old` to `new`."""
    if not isinstance(own, dict):
        return new if own == old else own
    merged = {key: _follow(old.get(key), new.get(key), own.get(key)) for key in own | new}
    return {key: value for key, value in merged.items() if value is not None}


def fields_after_rewrite(character: Character, rewrite: Character) -> dict[str, Any]:
    """Notes and signs that were put on the rewrite are added to hers."""
    fields = {field: getattr(rewrite, field) for field in REPLACED}
    for field in NOTES:
        texts = dict.fromkeys((getattr(character, field), getattr(rewrite, field)))
        fields[field] = "\n\n".join(filter(None, texts))
    fields["signs"] = list(dict.fromkeys([*character.signs, *rewrite.signs]))
    return fields
