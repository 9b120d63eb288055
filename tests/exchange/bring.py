"""Short ways to bring a file in."""

import io
import json
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from tests.cast import Api

SAMPLES = Path(__file__).parent / "samples"
FROZEN = Path(__file__).parent / "frozen"


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def upload(content, name="upload"):
    content = json.dumps(content) if isinstance(content, dict) else content
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def send(member, content, **choices):
    api = Api(member)
    choices = {k: json.dumps(x) if isinstance(x, dict) else x for k, x in choices.items()}
    return api.client.post(api.base + "imports/", {"file": upload(content), **choices})


def bring(member, content, **choices):
    response = send(member, content, **choices)
    assert response.status_code == (200 if choices.get("dry_run") else 201), response.content
    return response.json()


def only(member, content, **choices):
    """The one character in a file, and the warnings as one text."""
    outcome = bring(member, content, **choices)
    (character,) = outcome["characters"]
    return character, "\n".join(outcome["warnings"])


def refusal(member, content, **choices):
    before = member.chronicle.characters.count(), member.chronicle.entries.count()
    response = send(member, content, **choices)
    assert response.status_code == 400, response.content
    assert (member.chronicle.characters.count(), member.chronicle.entries.count()) == before
    return " ".join(text for texts in response.json().values() for text in texts)


def asked(member, content, **choices):
    """The open questions, by key. The import must be refused while there are any."""
    questions = bring(member, content, dry_run=True, **choices)["questions"]
    found = {x["key"]: x["text"] for x in questions if x["answer"] is None}
    if found:
        cause = refusal(member, content, **choices)
        assert all(text in cause for text in found.values())
    return found


def ledger(member, character):
    found = Api(member).get(f"characters/{character['id']}/ledger/").json()["results"]
    return [(x["at"][:10], x["amount"], x["reason"]) for x in found]


def xp(character):
    return character["xp"]["earned"], character["xp"]["available"]


def plain(outcome):
    """Characters without what differs from one installation to the next."""
    own = ("id", "version", "verdict")
    return [{k: v for k, v in x.items() if k not in own} for x in outcome["characters"]]


def xlsx(**tabs):
    book = Workbook()
    out = io.BytesIO()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


def ods(rows, spans=None):
    """`spans` has the number of rows that a text's cell is merged over."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    error = cell.replace('"string"', '"string" office:string-value="" calcext:value-type="error"')
    lines = ("".join((error if x[:1] == "#" else cell).format(escape(x)) for x in r) for r in rows)
    body = "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
    for text, down in (spans or {}).items():
        spanning = f'table:number-rows-spanned="{down}" office:value-type'
        body = body.replace(
            cell.format(text), cell.format(text).replace("office:value-type", spanning)
        )
    spaces = " ".join(
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text", "manifest", "calcext")
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Roster">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return out.getvalue()
