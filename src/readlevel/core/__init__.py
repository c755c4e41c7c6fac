"""The types that every layer shares, with the errors and the limits."""
