"""The messages between roles, their framing, and the server's stub."""
