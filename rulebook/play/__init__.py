"""Game night: powers, effects, attention, combat and clashes."""
