"""The dialog as data, and the state machine that runs it with no I/O."""
