"""The rulesets as data, with a chronicle's own catalogue and house rules."""
