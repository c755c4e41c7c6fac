import pytest

from readlevel.corpora.public.repairs import as_paragraphs, detokenise, tidy_chinese, unglue, unwrap


@pytest.mark.parametrize(
    ("tokens", "prose"),
    [
        ("The goat 's bell does n't ring , I 'm told .", "The goat's bell doesn't ring, I'm told."),
        ("She said `` go on '' -LRB- twice -RRB- !", 'She said "go on" (twice)!'),
        ("The bakers ' well - known two -day loaf .", "The bakers' well-known two-day loaf."),
        ("' Red oats ' or'wild oats ' grow .", "'Red oats' or 'wild oats' grow."),
        ("It cost $ 40 , or 5 % , at 9 : 15 .", "It cost $40, or 5%, at 9:15."),
        ("It fell to -4 by six o'clock on .NET day.", "It fell to -4 by six o'clock on .NET day."),
    ],
)
def test_detokenise(tokens, prose):
    assert detokenise(tokens) == prose


def test_a_title_ends_at_its_line_but_a_wrapped_sentence_does_not():
    long_line = "The ferry waited" + " and waited" * 8 + " for"
    text = f"Boats \nThey float on\nwater.\n{long_line}\nMaria."
    assert as_paragraphs(unwrap(text)) == f"Boats\n\nThey float on water.\n\n{long_line} Maria."


def test_unglue_spares_abbreviations():
    assert unglue("It rained.We got a Ph.D. z.B. here") == "It rained. We got a Ph.D. z.B. here"


def test_chinese_keeps_its_lines_numbers_and_latin_words():
    text = "小 猫说, 现在是3:30,它有1,000个 big red 球!\n好。"
    assert tidy_chinese(text) == "小猫说，现在是3:30，它有1,000个big red球！\n好。"
