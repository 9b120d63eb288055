"""The one source of chance. Tests put a seeded one in its place."""

from random import Random, SystemRandom

source: Random = SystemRandom()
