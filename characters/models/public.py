from dataclasses import dataclass, fields
from uuid import UUID


@dataclass(frozen=True)
class PublicCharacter:
    """All that anybody who knows of a character may read. Pages, API, search and PDFs use this."""

    id: UUID
    name: str
    public_notes: str
    portrait_id: UUID | None
    court_status: int
    titles: list[str]
    declared_clan: str
    visitor: bool


PUBLIC_FIELDS = tuple(field.name for field in fields(PublicCharacter))
