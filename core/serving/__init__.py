"""What a long-lived server adds: visitors, turns, background jobs and warm models."""
