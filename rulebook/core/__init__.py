"""XP, dice, refusals and wording, which all rules use."""
