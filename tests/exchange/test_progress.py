from exchange.reading import values
from exchange.services import importing, progress
from tests.cast import signed_in

ROSTER = b"Name,Auspex\nAnn,1\nBob,2\nCy,3\nDi,4"


def test_an_import_reports_each_stage(cast, monkeypatch):
    monkeypatch.setattr(values, "REPORTED_EVERY", 2)
    said = []
    reading = importing.start_reading(cast.admin, values.Choices(), lambda *x: said.append(x))
    importing.import_file(cast.admin, "roster.csv", ROSTER, reading)
    stages = ("Step 1 of 2, reading characters", "Step 2 of 2, writing characters")
    assert said == [(stage, done, 4) for stage in stages for done in (2, 4)]


def test_the_page_can_ask_how_far_it_has_come_until_it_ends(cast, monkeypatch):
    monkeypatch.setattr(values, "REPORTED_EVERY", 2)
    held = importing.hold_for_preview(cast.admin, "a.csv", ROSTER)
    client = signed_in(cast.admin)
    asking = cast.url("import-progress", held.pk)
    forget = progress.forget
    seen = []
    monkeypatch.setattr(progress, "forget", lambda x: (seen.append(client.get(asking)), forget(x)))
    assert asking in client.get(cast.url("import-preview", held.pk)).text
    assert seen[0].json() == {"doing": "Step 1 of 2, reading characters", "done": 4, "total": 4}
    assert client.get(asking).json() == {}
