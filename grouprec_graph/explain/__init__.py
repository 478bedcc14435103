"""Explanations, read from the same arrays that made the scores."""
