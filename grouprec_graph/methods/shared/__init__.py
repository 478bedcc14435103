"""The formulas that `blend` and the papers' methods have in common."""
