"""Judge solutions of interactive programming problems."""
