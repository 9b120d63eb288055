from characters.queries.layout import lay_out
from chronicles.services.chronicles import change_chronicle
from tests.cast import Api
from tests.disciplines.downtime import approve, learn, open_period
from tests.rulebook.learning.test_amalgams import HIVE, ordinary


def test_an_amalgam_bought_with_its_second_discipline_outlasts_the_house_rule(cast):
    change_chronicle(cast.admin, house_rules={"amalgam_slot": "either"})
    open_period(cast)
    powers = {slug: ordinary(slug, 2) for slug in ("animalism", "obfuscate")}
    templeton = cast.vampire("Templeton", "nosferatu", cast.player, xp=15, **powers)
    asked = learn(templeton, "obfuscate", HIVE)
    change_chronicle(cast.admin, house_rules={"amalgam_slot": "listed"})
    assert approve(cast, asked).entry.xp == -1500

    templeton.refresh_from_db()
    blocks = lay_out(cast.rules, templeton).disciplines
    assert [(x.slug, len(x.powers), x.unpicked) for x in blocks] == [
        ("animalism", 2, 0),
        ("obfuscate", 3, 0),
    ]
    assert "illegal-sheet" not in Api(cast.admin).get("audit/").text
