"""What happened in a turn, with its texts: kept for the admin, and exported."""
