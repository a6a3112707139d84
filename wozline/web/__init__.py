"""What the console and the client's public pages share: serving, socket limits and browser code."""
