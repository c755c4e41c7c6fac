"""The gate's rules: which pages and sentences are above a limit, and which of those are new."""
