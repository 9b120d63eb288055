"""Making a character: what her choices bring, her starting XP, and the verdict on the whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from rulebook.character import grants, needs
from rulebook.character.sheet import Sheet, is_in_clan, kind_of, trait_name
from rulebook.core import xp
from rulebook.core.names import name_of
from rulebook.core.refusals import Flag, Refusal, flag, refuse
from rulebook.core.words import _
from rulebook.learning import listed
from rulebook.learning.allowances import counts, given_ratings
from rulebook.learning.checks import bought, check_art
from rulebook.learning.legality import check_buying
from rulebook.learning.prices import RITUAL_KINDS, Purchase, Terms, terms
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power, Trait
from rulebook.rulesets.rules import Rules

MAX_CONVICTIONS = 3


def starting_xp(rules: Rules) -> int:
    house = rules.house.starting_xp
    return xp.hundredths(rules.ruleset.creation.xp if house is None else house)


def follow_choices(rules: Rules, before: Sheet, after: Sheet) -> Sheet:
    """What a new clan, generation or predator type brings. A rating set with it stays as set."""
    if after.creature == "ghoul" and before.creature != "ghoul":
        after = after.with_choice("predator_type", "").with_ratings({"generation": 0})
    edited = before.changes_to(after)
    old = given_ratings(rules, before)
    new = given_ratings(rules, after)
    after = after.with_ratings({x: n for x, n in new.items() if n != old[x] and x not in edited})
    if (taken := grants.predator_of(rules, after)) is grants.predator_of(rules, before):
        return after
    gone = grants.predators_cover(rules, before).granted.items()
    after = after.with_ratings({x: after.rating(x) - dots for x, dots in gone if x not in edited})
    for grant in (x for x in grants.grants_of(rules, taken) if x.fixed):
        trait = grants.holder(rules, after, grant)
        dots = after.rating(trait)
        dots = max(dots, grant.dots) if trait in edited else dots + grant.dots
        after = after.with_ratings(
            {trait: min(dots, max(grants.most_dots(rules, trait), after.rating(trait)))}
        )
    return after


def back_from_ghoul(rules: Rules, vampire: Sheet, ghoul: Sheet, edited: Sheet) -> Sheet:
    """A draft gets back what it gave up as a ghoul: generation, predator type and their grants.

    `vampire` is the sheet before that, and `edited` is the `ghoul` sheet as it has just been set.
    """
    given_up = vampire.changes_to(
        follow_choices(rules, vampire, replace(vampire, creature="ghoul"))
    )
    restored = replace(ghoul.after(ghoul.undoing(given_up)), clan=vampire.clan)
    for trait in given_up.keys() & restored.traits.keys():
        if rules.traits.entry(trait):  # the ghoul may have taken dots of it with her own
            most = max(grants.most_dots(rules, trait), vampire.rating(trait))
            restored = restored.with_ratings({trait: min(restored.rating(trait), most)})
    restored = restored.with_choice("predator_type", vampire.choice("predator_type"))
    restored = restored.with_ratings({"generation": vampire.rating("generation")})

    after = replace(restored.after(ghoul.changes_to(edited)), clan=edited.clan)
    if predator := edited.choice("predator_type"):
        after = after.with_choice("predator_type", predator)
    if generation := edited.rating("generation"):
        after = after.with_ratings({"generation": generation})
    return follow_choices(rules, restored, after)


def with_grants(rules: Rules, sheet: Sheet) -> Sheet:
    """Of the loresheet levels among her free dots. They are not counted, so they come after."""
    for trait in sorted(sheet.traits):
        sheet = grants.with_loresheet(rules, sheet, trait)
    return sheet


def check_on_offer(rules: Rules, sheet: Sheet) -> Iterator[Refusal]:
    """Refuses what is retired or banned. `counts` reports a retired power."""
    traits = [f"clan:{sheet.clan}", f"discipline:{sheet.chosen_discipline}", *sheet.traits]
    for listing in dict.fromkeys(x for trait in traits for x in listed.listings_of(rules, trait)):
        if not (isinstance(listing, Power) and listing.retired):
            yield from listed.check_offered(listing)


def check_predator(rules: Rules, sheet: Sheet, predator: Trait | None) -> Iterator[Refusal]:
    """Grants skip prerequisites, but for one that bars her clan."""
    for grant in grants.grants_of(rules, predator):
        options = (rules.traits.get(key) for key, _sphere in grant.options)
        if predator and all(x and not x.is_offered for x in options):
            message = _("%(name)s gives %(what)s, which this chronicle has closed. Choose another.")
            yield refuse("banned", message, name=predator.name, what=grant.text)
        entry = rules.traits.entry(grant.fixed)
        for need in map(needs.read, entry.prerequisites if entry else ()):
            kinds = {kind_of(key) for term in need.terms for key in rules.named(term.name)}
            if predator and kinds == {"clan"} and needs.is_met(rules, sheet, need) is False:
                message = _("%(name)s brings %(what)s, which this clan may not have.")
                yield refuse("prerequisite-unmet", message, name=predator.name, what=grant.text)


def _own_dots(rules: Rules, sheet: Sheet) -> list[str]:
    """The traits that are more than a predator type's grant."""
    granted = grants.predators_cover(rules, sheet).granted
    return [trait for trait, dots in sorted(sheet.traits.items()) if dots > granted[trait]]


def check_lists(rules: Rules, sheet: Sheet, final: Sheet) -> list[Refusal]:
    """A prerequisite may be met with starting XP, so `final` is the sheet after that is spent."""
    granted = with_grants(rules, sheet)
    found = [*check_on_offer(rules, granted)]
    for trait in sorted(granted.traits):
        if kind_of(trait) in rules.ruleset.named_kinds:
            found += listed.check_company(rules, granted, trait)
    found += check_predator(rules, sheet, grants.predator_of(rules, sheet))
    for trait in _own_dots(rules, sheet):
        as_chosen = final.with_ratings({trait: sheet.rating(trait)})
        if kind_of(trait) != "mystery":
            found += listed.check_prerequisites(rules, as_chosen, trait, at_creation=True)
    for trait, dots in sorted(sheet.traits.items()):
        if kind_of(trait) not in rules.ruleset.named_kinds:
            continue
        found += listed.check_specialty(rules, final, trait)
        if (entry := rules.traits.entry(trait)) and dots not in entry.dots:
            code = "max-dots" if dots > entry.dots[-1] else "creation-unmet"
            message = _("%(name)s is rated %(dots)s. Change its dots.")
            found.append(refuse(code, message, name=entry.name, dots=describe.ratings(entry)))
    return list(dict.fromkeys(found))


def check_pick(rules: Rules, sheet: Sheet, trait: str) -> list[Refusal]:
    """Why a listed trait cannot join a new sheet at its lowest rating."""
    entry = rules.traits.entry(trait)
    after = sheet.with_ratings({trait: entry.dots[0] if entry else 1})
    found = [*listed.check_prerequisites(rules, after, trait, at_creation=True)]
    if kind_of(trait) in RITUAL_KINDS:
        if after.rating(trait) > rules.ruleset.creation.rituals:
            message = _("The free one is of the first level. Buy others with starting XP.")
            found.append(refuse("creation-unmet", message))
        found += check_art(rules, sheet, kind_of(trait), after.rating(trait))
    held = listed.entries_of(rules, listed.named_on(rules, sheet))
    return [*found, *listed.check_among(rules, after, trait, held)]


def ways_to_take(
    rules: Rules, sheet: Sheet, grant: grants.Grant, left: int
) -> list[tuple[str, int]]:
    """The traits that could take up more of a grant, with each rating that they could go to."""
    ways = []
    one_entry = len({key for key, _sphere in grant.options}) == 1  # only its sphere is open
    for trait in map(grants.option_trait, grant.options):
        entry = rules.traits.entry(trait)
        most = grants.most_dots(rules, trait)
        if not (entry and entry.is_offered):
            continue
        held = [x for x in sorted(sheet.traits) if rules.traits.entry(x) is entry]
        room = [x for x in held if grant.takes(rules, x) and sheet.rating(x) < most]
        if held and not (room or entry.repeatable):
            continue
        trait = room[0] if room else listed.next_copy(rules, sheet, trait)
        fits = [n for n in entry.dots if 0 < n - sheet.rating(trait) <= left]
        closed = check_pick(rules, sheet, trait)
        if entry.kind != "advantage":  # which is no use without its Background
            closed = [x for x in closed if x.code != "prerequisite-unmet"]
        ways += [] if closed else [(trait, dots) for dots in (fits[-1:] if one_entry else fits)]
    return ways


def check_counts(rules: Rules, sheet: Sheet) -> Iterator[Refusal]:
    message = _("%(name)s should be: %(wanted)s. The sheet has: %(found)s.")
    for count in counts(rules, sheet):
        if not count.met:
            yield refuse("creation-unmet", message, **vars(count))


def lines_due(rules: Rules, sheet: Sheet, story: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """How many she needs of each choice and each part of her story."""
    due = dict(rules.ruleset.creation.required) if sheet.creature == "vampire" else {}
    if "touchstones" in due:  # one for each Conviction
        due["touchstones"] = max(due["touchstones"], len(story.get("convictions", ())))
    return due


def lacking(rules: Rules, sheet: Sheet, story: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """The choices and the parts of her story that are still to be filled in."""
    for part, least in lines_due(rules, sheet, story).items():
        if max(len(story.get(part, ())), len(sheet.of_kind(part)), sheet.rating(part)) < least:
            yield part


def flags_of_lists(rules: Rules, sheet: Sheet, final: Sheet) -> list[Flag]:
    """What is restricted, on no list, or needs what Seneschal cannot check."""
    found = [*listed.flags_of(rules, final, f"clan:{sheet.clan}")]
    own = set(_own_dots(rules, final))
    for trait in sorted(final.traits):
        each = listed.flags_of(rules, final, trait, at_creation=True)
        found += (x for x in each if trait in own or x.code != "unchecked")
    return found


def flags(
    rules: Rules, sheet: Sheet, final: Sheet, story: Mapping[str, Sequence[str]]
) -> list[Flag]:
    """What is allowed but wants a look, and then what is only incomplete."""
    found = flags_of_lists(rules, sheet, final)
    missing = [name_of(part) for part in lacking(rules, sheet, story)]
    for trait in sorted(final.traits):
        if listed.lacks_sphere(rules, trait):
            missing.append(_("a sphere for %(name)s") % {"name": trait_name(rules, trait)})
    if missing:
        found.append(flag("incomplete", _("Still to choose: %(what)s."), what=", ".join(missing)))
    for grant, _left in grants.predators_cover(rules, sheet).open:
        found.append(
            flag(
                "incomplete",
                _("Her predator type brings %(what)s."),
                what=describe.grant(grant.text),
            )
        )
    for count in counts(rules, sheet):
        if count.met and count.left and count.part != "predator":
            found.append(flag("incomplete", _("%(name)s, not taken: %(left)s."), **vars(count)))
    if len(story.get("convictions", ())) > MAX_CONVICTIONS:
        found.append(flag("unchecked", _("The rules give one to three Convictions.")))
    return list(dict.fromkeys(found))


def rewrite_flags(rules: Rules, old: Sheet, new: Sheet) -> Iterator[Flag]:
    """A rewrite takes no drink, teacher or action, and may undo what happened in play."""
    if new.rating("humanity") > old.rating("humanity"):
        facts = {"old": old.rating("humanity"), "new": new.rating("humanity")}
        yield flag("regained", _("Humanity goes from %(old)d up to %(new)d."), **facts)
    if 0 < new.rating("generation") < old.rating("generation"):
        yield flag("regained", _("Her generation is lower than it was."))
    for trait, dots in sorted(old.traits.items()):
        if kind_of(trait) in ("flaw", "bane") and new.rating(trait) < dots:
            yield flag("regained", _("%(name)s is lowered or gone."), name=trait_name(rules, trait))
    for slug, dots in sorted(new.of_kind("discipline").items()):
        if dots > old.dots(slug) and not is_in_clan(rules, new, slug):
            message = _("%(name)s %(dots)d is out-of-clan, and more than she had.")
            yield flag("out-of-clan", message, name=rules.disciplines[slug].name, dots=dots)


def domitor_flags(rules: Rules, ghoul: Sheet, domitor: Sheet, in_play: bool) -> Iterator[Flag]:
    if not in_play:
        yield flag("domitor", _("The domitor is dead or retired."))
    if domitor.creature != "vampire":
        yield flag("domitor", _("The domitor is not a vampire."))
    elif domitor.clan != ghoul.clan:
        yield flag("domitor", _("The domitor is not of the clan that this sheet gives."))


def may_succeed(dead: Sheet, heir: Sheet) -> bool:
    """Unless staff choose otherwise, a vampire's share waits for a vampire."""
    return heir.creature in (dead.creature, "vampire")


def share_of(rules: Rules, earned: int) -> int:
    """What a successor gets of a dead character's XP."""
    return max(round(earned * rules.house.carry_over), 0)


def check_xp_brought(rules: Rules, earned: int) -> Iterator[Refusal]:
    if earned > starting_xp(rules):
        message = _("The sheet comes with %(earned)s XP, and a new character gets %(usual)s.")
        facts = {"earned": xp.number(earned), "usual": xp.number(starting_xp(rules))}
        yield refuse("creation-unmet", message, **facts)


@dataclass(frozen=True)
class Priced:
    purchase: Purchase
    terms: Terms
    refusals: list[Refusal]


def terms_at_creation(rules: Rules, sheet: Sheet, purchase: Purchase) -> Terms:
    """The usual price, and no downtime."""
    usual = terms(rules, sheet, purchase)
    return replace(usual, actions=0, resonance="", drink=False, teacher=False)


def spend(rules: Rules, sheet: Sheet, purchases: Iterable[Purchase]) -> tuple[list[Priced], Sheet]:
    """Each purchase priced in turn, and the sheet after all of them and her loresheet's grants."""
    priced = []
    sheet = with_grants(rules, sheet)
    for purchase in purchases:
        refusals = check_buying(rules, sheet, purchase, at_creation=True)
        priced.append(Priced(purchase, terms_at_creation(rules, sheet, purchase), refusals))
        sheet = bought(rules, sheet, purchase)
    return priced, sheet
