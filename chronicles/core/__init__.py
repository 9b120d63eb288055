"""What every app is built on."""
