"""One question, from the members to their list."""
