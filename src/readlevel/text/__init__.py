"""Documents to an Analysis: language, sentences, words and syllables."""
