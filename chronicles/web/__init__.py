"""What every page and API route is built on."""
