"""Replies that are files."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

TYPES = {
    "json": "application/json",
    "json.gz": "application/gzip",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "ics": "text/calendar; charset=utf-8",
    "pdf": "application/pdf",
    "zip": "application/zip",
}


def file_reply(content: bytes, name: str, ending: str) -> HttpResponse:
    disposition = content_disposition_header(ending != "pdf", f"{name}.{ending}")
    return HttpResponse(content, TYPES[ending], headers={"Content-Disposition": disposition})
