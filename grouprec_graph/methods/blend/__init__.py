"""`blend`, the default method, in the order of its stages. docs/methods.md has the formulas.

`weights` gives each neighbor a weight, with the help of `trust`. `votes` counts their votes, which
pick the candidates. `taste` predicts each member's rating of those, and `method` makes the score.
Every constant is in `settings`.
"""
