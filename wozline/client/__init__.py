"""The client role: it owns each call's line, clock, recording and dialog."""
