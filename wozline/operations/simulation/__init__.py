"""Simulated callers, who try a study out before people do."""
