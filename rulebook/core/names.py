"""What the reader calls the game's own words, which the rules know by their slugs."""

from rulebook.core.words import _, gettext_noop, title

# Any other slug is a name from the club's book, which is not translated.
TRANSLATED = {
    gettext_noop("Aggravated"),
    gettext_noop("Aspirations"),
    gettext_noop("Bashing"),
    gettext_noop("Blood Potency"),
    gettext_noop("Chosen Discipline"),
    gettext_noop("Clan"),
    gettext_noop("Convictions"),
    gettext_noop("Covenant"),
    gettext_noop("Creature"),
    gettext_noop("Dead"),
    gettext_noop("Devotion"),
    gettext_noop("Dirge"),
    gettext_noop("Generation"),
    gettext_noop("Health"),
    gettext_noop("Humanity"),
    gettext_noop("Hunger"),
    gettext_noop("Lethal"),
    gettext_noop("Mask"),
    gettext_noop("Mental"),
    gettext_noop("Normal"),
    gettext_noop("Physical"),
    gettext_noop("Potency"),
    gettext_noop("Power"),
    gettext_noop("Predator Type"),
    gettext_noop("Rite"),
    gettext_noop("Sect"),
    gettext_noop("Social"),
    gettext_noop("Stains"),
    gettext_noop("Touchstones"),
    gettext_noop("Vitae"),
    gettext_noop("Willpower"),
}


def name_of(slug: str) -> str:
    name = title(slug.replace("_", "-"))
    return _(name) if name in TRANSLATED else name
