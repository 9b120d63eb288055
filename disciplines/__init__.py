"""How dots are learned and traits bought, and the audit that proves them."""
