"""The files that pages and the API both hand out."""

import gzip
from collections.abc import Callable

from django.conf import settings
from django.http import HttpResponse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from exchange.queries import exports
from exchange.queries.archive import dump_chronicle
from exchange.queries.exports import as_csv
from exchange.queries.isolation import repeatable_read
from rulebook.core.words import fold
from web.common.downloads import file_reply

EXPORTS: dict[str, Callable[[Member], bytes]] = {
    "chronicle.json": dump_chronicle,
    "roster.csv": lambda member: as_csv(exports.roster(member)),
    "ledger.csv": lambda member: as_csv(exports.ledger(member)),
    "roster.xlsx": lambda member: exports.as_xlsx({_("Roster"): exports.roster(member)}),
    "ledger.xlsx": lambda member: exports.as_xlsx({_("Ledger"): exports.ledger(member)}),
}


def download(content: bytes, title: str, ending: str) -> HttpResponse:
    name = f"{slugify(fold(title))[:80] or 'seneschal'}-{timezone.localdate()}"
    return file_reply(content, name, ending)


def export(member: Member, file: str, every_plot: bool = False) -> HttpResponse:
    with repeatable_read():
        write = EXPORTS[file]
        content = dump_chronicle(member, every_plot) if write is dump_chronicle else write(member)
        (what, ending) = file.split(".")
    if ending == "json" and len(content) > settings.UPLOAD_MAX_SIZE:  # so that it can come back
        content = gzip.compress(content, 6)
        ending = "json.gz"
    return download(content, f"{member.chronicle.name} {what}", ending)


def export_character(member: Member, character: Character) -> HttpResponse:
    return download(exports.character_json(member, character), character.name, "json")
