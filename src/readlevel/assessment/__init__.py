"""A document and a model to a report; comparing two reports; the gate's rules."""
