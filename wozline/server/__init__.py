"""The server role: recognition, translation and voices behind a TCP protocol."""
