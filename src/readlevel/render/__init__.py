"""Reports, comparisons and findings as text for terminals, programs and browsers."""
