"""Formulas and features, from an Analysis."""
