"""The HTTP API and the editor."""
