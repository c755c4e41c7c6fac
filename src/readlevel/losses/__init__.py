"""Ordinal losses for torch."""
