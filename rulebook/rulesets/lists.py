"""The lists of traits, and which entry a trait on a sheet stands for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from rulebook.core.words import slugify
from rulebook.rulesets.catalogue import Trait

# Choices that are made from another kind's list.
LIST_OF = {"mask": "archetype", "dirge": "archetype", "mystery": "coil"}
# Other tools, and older sheets, may have filed an entry under a neighbouring kind.
NEIGHBOURS = (("merit", "background", "advantage", "loresheet"), ("flaw", "disadvantage"))


class Match(NamedTuple):
    entry: Trait
    label: str  # as a slug: `police`, for `background:contacts-police`


class Lists(Mapping[str, Trait]):
    """By trait, such as `merit:iron-gullet`."""

    def __init__(self, entries: Iterable[Trait]) -> None:
        self._entries = {entry.key: entry for entry in entries}
        self.match = lru_cache(maxsize=2048)(self._match)  # every check asks it of every trait
        self._spelled: dict[str, Trait] = {}
        self._spheres = self.of_kind("sphere")
        self._named = defaultdict[str, list[str]](list)
        for key, entry in self._entries.items():
            for slug in filter(None, (slugify(entry.name), *entry.also)):
                self._spelled[f"{entry.kind}:{slug}"] = entry
            group = [slugify(f"{entry.category} {entry.kind}s")] if entry.category else []
            for name in {entry.slug, slugify(entry.name), *entry.also, *group} - {""}:
                self._named[name].append(key)

    def __getitem__(self, key: str) -> Trait:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def of_kind(self, kind: str) -> list[Trait]:
        return [x for x in self._entries.values() if x.kind == LIST_OF.get(kind, kind)]

    def named(self, name: str) -> list[str]:
        """The entries of this name, or of this group, such as “mythical flaws”."""
        return self._named.get(slugify(name), [])

    def _match(self, trait: str) -> Match | None:
        """The entry with the longest name that fits. What follows that name is a label."""
        kind, _colon, slug = trait.partition(":")
        kind = LIST_OF.get(kind, kind)
        words = slug.split("-")
        others = [x for kinds in NEIGHBOURS if kind in kinds for x in kinds]
        for length in range(len(words), 0, -1):
            name = "-".join(words[:length])
            label = "-".join(words[length:])
            found = [self._entries.get(f"{kind}:{name}"), self._spelled.get(f"{kind}:{name}")]
            for entry in found + [self._entries.get(f"{other}:{name}") for other in others]:
                if entry and (entry.takes_label or not label):
                    return Match(entry, label)
        return None

    def entry(self, trait: str) -> Trait | None:
        return found.entry if (found := self.match(trait)) else None

    def key_of(self, trait: str) -> str:
        """Its entry's key, or else the trait itself."""
        return found.entry.key if (found := self.match(trait)) else trait

    def spelling(self, trait: str) -> str:
        """The trait as its list has it."""
        found = self.match(trait)
        return "-".join(filter(None, (found.entry.key, found.label)))[:80] if found else trait

    def kind(self, trait: str) -> str:
        """The kind that it counts as."""
        kind = trait.partition(":")[0]
        return found.kind if kind not in LIST_OF and (found := self.entry(trait)) else kind

    def sphere(self, label: str) -> Trait | None:
        """The sphere that a label names. Of several, the first."""
        named = {f"-{slugify(label)}-".find(f"-{x.slug}-"): x for x in self._spheres}
        named.pop(-1, None)
        return named[min(named)] if named else None
