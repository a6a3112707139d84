"""What the station has collected: tracks, journals and the database."""
