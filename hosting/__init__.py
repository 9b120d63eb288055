"""Running an installation: its settings, automatic backups, restoring, restarts and health."""
