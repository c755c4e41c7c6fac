"""What one request may ask of the server. The command line has far higher limits."""

MAX_BODY_BYTES = 20_000_000
MAX_TEXTS = 10_000
# A listed sentence takes about 3 KB of memory, however short it is.
MAX_LISTED_SENTENCES = 100_000
MAX_KNOWN_WORDS = 50_000
MAX_TERM_CHARACTERS = 200
MAX_SECONDS = 120
