"""The audit: each journal replayed, with the prices and rules that its entries recorded."""
