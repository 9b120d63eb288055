from chronicles.models.accounts import ApiToken, Attempt, Receipt, User
from chronicles.models.base import Record
from chronicles.models.chronicle import CatalogueEntry, Chronicle, GameDate
from chronicles.models.members import Invite, LogLine, Member, Role

__all__ = [
    "ApiToken",
    "Attempt",
    "CatalogueEntry",
    "Chronicle",
    "GameDate",
    "Invite",
    "LogLine",
    "Member",
    "Receipt",
    "Record",
    "Role",
    "User",
]
