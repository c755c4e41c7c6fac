"""The name of each feature and what it measures, in the order of the columns."""

from readlevel.text.language import Language
from readlevel.text.parsing.grammar import get_grammar

FEATURES = {
    "type_token_ratio": "Distinct lemmas per token; in Chinese, distinct forms",
    "function_words": "Share of tokens that only serve the grammar, such as “of” and “the”",
    "coordinate_clauses": "Verbs joined to an earlier one, as by “and”, per token",
    "subordinate_clauses": "Subordinate clauses, other than relative ones, per token",
    "prepositional_phrases": "Prepositional phrases per token",
    "relative_clauses": "Relative clauses per token",
    "clauses": "Coordinate, subordinate and relative clauses per token",
    "expletives": "Share of tokens that only fill a slot, as in “there is”; 0 in Chinese",
    "named_entities": "Share of tokens in a name, a date or another named entity",
    "multiword_units": "Share of tokens that form one term with their head, as in “give up”",
    "tree_height": "Tokens on the longest path down from the root, mean of the sentences",
    "noun_root": "0.9 if the root of a sentence is a noun or a pronoun, else 0.1",
    "verb_root": "0.9 if the root of a sentence is a verb, else 0.1",
    "root_has_subject": "0.9 if the root of a sentence has a subject, else 0.1",
    "passive": "1 if a verb is in the passive, else 0",
    "non_projective": "1 if other words split a phrase in two, else 0",
    "noun_phrase_length": "Mean tokens in a noun phrase of more than one",
    "verb_phrase_length": "Mean tokens in a verb phrase of more than one",
    "prepositional_phrase_length": "Mean tokens in a prepositional phrase",
    "nouns": "Share of tokens that are nouns or names",
    "verbs": "Share of tokens that are full verbs",
    "adjectives": "Share of tokens that are adjectives",
    "adpositions": "Share of tokens that are prepositions or postpositions",
    "adverbs": "Share of tokens that are adverbs",
    "auxiliaries": "Share of tokens that are auxiliary or modal verbs",
    "conjunctions": "Share of tokens that are conjunctions, mean of the sentences",
    "determiners": "Share of tokens that are articles or other determiners",
    "interjections": "Share of tokens that are interjections",
    "numerals": "Share of tokens that are numbers",
    "particles": "Share of tokens that are particles, such as “not”",
    "pronouns": "Share of tokens that are pronouns",
    "punctuation": "Share of tokens that are punctuation",
    "symbols": "Share of tokens that are symbols, such as “$”",
    "words": "Number of words",
    "characters": "Number of letters and digits; in Chinese, Han characters",
    "sentences": "Number of sentences",
    "syllables": "Number of syllables; in Chinese, Han characters",
    "words_per_sentence": "Words per sentence",
    "characters_per_sentence": "Characters per sentence",
    "syllables_per_sentence": "Syllables per sentence",
    "characters_per_word": "Characters per word",
    "syllables_per_word": "Syllables per word",
    "rarest_word": "Rarity of the rarest word",
    "mean_rarity": "Mean rarity of the words",
    "flesch_reading_ease": "Flesch's reading ease, with the English weights; not for Chinese",
    "flesch_kincaid_grade": "The Flesch-Kincaid grade, with the English weights; not for Chinese",
    "lexical_complexity": "Upper quartile of the rarity of the words, without stop words",
}

_DROPPED_BY_PAPER = {
    *("expletives", "multiword_units", "tree_height", "verb_root", "noun_phrase_length"),
    *("verb_phrase_length", "prepositional_phrase_length", "interjections", "symbols"),
    *("characters", "characters_per_sentence", "flesch_reading_ease", "lexical_complexity"),
}
KEPT_BY_PAPER = tuple(name for name in FEATURES if name not in _DROPPED_BY_PAPER)


def feature_names(language: Language) -> tuple[str, ...]:
    omitted = get_grammar(language).omitted_features
    return tuple(name for name in FEATURES if name not in omitted)
