"""What every format is read with. Nothing here touches the database."""
