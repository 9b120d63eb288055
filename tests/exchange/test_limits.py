import gzip
import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from exchange.reading import limits
from tests.exchange.bring import refusal, sample, send, xlsx

SAMPLES = ["roster.csv", "log.csv", "progeny.json", "foundry.json", "grapevine.gex"]
EXPORT = b'{"format": "seneschal-chronicle"'
ODD = st.sampled_from(
    [None, "", "x", -1, 10**30, 1e308, 2.5, True, [], {}, [[]], [None], {"a": {}}, "٣", "9" * 5000]
)


def places(value):
    """Every container and key in some JSON."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def test_a_file_past_20_mb(cast):
    assert send(cast.admin, b"x" * (21 << 20)).status_code == 413


def test_more_than_5000_characters(cast):
    file = "Name,Auspex\n" + "".join(f"Neonate {n},1\n" for n in range(5001))
    assert "more than 5,000 characters" in refusal(cast.admin, file)


def test_more_than_200000_entries(cast):
    file = "Date,Name,XP\n" + "2025-01-01,Ann,1\n" * 200_001
    assert "more than 200,000 entries" in refusal(cast.admin, file)


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", content)
    return packed.getvalue()


def test_unpacked_size_is_bounded(cast, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED", 1 << 20)
    blank = b" " * (2 << 20)
    for file in (zipped(blank), gzip.compress(EXPORT + blank)):
        assert "Unpacked, this file is larger than 1 MB" in refusal(cast.admin, file)


@pytest.mark.parametrize(
    ("who", "opening", "size", "limit"),
    [
        ("player", b"x", 95, 20),
        ("player", EXPORT, 95, 20),
        ("admin", b"x", 95, 20),
        ("admin", EXPORT, 101, 100),
    ],
)
def test_a_gzip_is_refused_before_it_is_decoded(cast, who, opening, size, limit):
    file = gzip.compress(opening + b" " * (size << 20), 1)
    tracemalloc.start()
    try:
        assert f"larger than {limit} MB" in refusal(getattr(cast, who), file)
        assert tracemalloc.get_traced_memory()[1] < (2 * limit + 10) << 20
    finally:
        tracemalloc.stop()


def test_a_zip_that_understates_its_size_is_damaged(cast):
    size = (1 << 20).to_bytes(4, "little")
    file = zipped(b" " * (1 << 20)).replace(size, (9).to_bytes(4, "little"))
    assert "not an XLSX or ODS workbook, or it is damaged" in refusal(cast.admin, file)


@pytest.mark.parametrize("corner", ["ZZ10000", "ZZ100000", "XFD1048576"])
def test_one_cell_in_the_far_corner_does_not_take_the_server_down(cast, corner):
    book = Workbook()
    out = io.BytesIO()
    book.active["A1"] = "Name"
    book.active[corner] = "x"
    book.save(out)
    assert "5,000,000 cells" in refusal(cast.admin, out.getvalue())


def test_nesting_is_bounded(cast):
    assert "nested too deep" in refusal(cast.admin, '{"a":' * 5000)
    assert "nesting" in refusal(cast.admin, "<grapevine>" + "<a>" * 5000)


def test_xml_entities_are_never_expanded(cast):
    file = '<!DOCTYPE g [<!ENTITY n "Ann">]><grapevine><vampire name="&n;"/></grapevine>'
    assert "entities" in refusal(cast.admin, file)


@pytest.mark.parametrize("name", [*SAMPLES, "xlsx"])
def test_mangled_bytes_never_give_a_500(cast, name):
    whole = xlsx(A=[["Name", "Auspex"], ["Ann", 1]]) if name == "xlsx" else sample(name).encode()
    cuts = st.tuples(st.integers(0, len(whole)), st.integers(0, 30), st.binary(max_size=3))

    @settings(max_examples=10 if name == "xlsx" else 30)
    @given(st.lists(cuts, min_size=1, max_size=3))
    def mangle(edits):
        content = whole
        for start, length, put in edits:
            content = content[:start] + put + content[start + length :]
        assert send(cast.admin, content).status_code in (201, 400)

    mangle()


@pytest.mark.parametrize("name", ["progeny.json", "foundry.json"])
def test_odd_values_in_json_never_give_a_500(cast, name):
    @given(st.data())
    def mangle(data):
        file = json.loads(sample(name))
        holder, key = data.draw(st.sampled_from(list(places(file))))
        holder[key] = data.draw(ODD)
        assert send(cast.admin, file, replace=True).status_code in (201, 400)

    mangle()
