"""One thin adapter for each way in which a call can arrive."""
