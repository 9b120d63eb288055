"""Game night: scenes, attention, effects, combat and Clashes of Wills."""
