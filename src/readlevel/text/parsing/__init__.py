"""The optional spaCy parse. spaCy is imported only when something is parsed."""
