import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readlevel import assess, assess_many
from readlevel.assessment.assessor import Assessor, Item
from readlevel.assessment.scoring import all_sentences
from readlevel.readers import FORMATS, parse

seeded = settings(max_examples=60, deadline=None, derandomize=True, database=None)
OPENINGS = {"en": "We ran home. ", "de": "Wir gehen heim. ", "zh": "我们回家。"}
SENTENCES = [
    *["We ran home.", "Prolonged drought depleted the aquifer.", "Dr. Lee said “no”, twice!"],
    *["Wir gehen jetzt nach Hause.", "Die Behörde prüft z. B. den Antrag.", "我们回家。"],
    *["经济发展离不开技术创新。", "", "?!", "42", "https://a.org/b", "\n\n"],
]


def fragments(fuzz, data):
    return data.draw(st.lists(st.sampled_from(fuzz.TEXT_FRAGMENTS), max_size=30))


@pytest.mark.parametrize("format", FORMATS)
@seeded
@given(data=st.data(), lang=st.sampled_from(list(OPENINGS)))
def test_scores_are_finite_and_offsets_point_at_their_sentence(fuzz, format, data, lang):
    fuzz.check_text(OPENINGS[lang] + "".join(fragments(fuzz, data)), format, lang)


@seeded
@given(text=st.text(max_size=60), lang=st.sampled_from(list(OPENINGS)))
def test_any_characters_are_scored_or_refused(fuzz, text, lang):
    fuzz.check_text(OPENINGS[lang] + text, "txt", lang)


@pytest.mark.parametrize("format", FORMATS)
@seeded
@given(data=st.data(), lang=st.sampled_from(list(OPENINGS)))
def test_line_ends_change_nothing(fuzz, format, data, lang):
    text = OPENINGS[lang] + "".join(fragments(fuzz, data)).replace("\r", "")

    def result(line_end):
        item = Item(parse(text.replace("\n", line_end), format))
        [report] = Assessor(lang, sentences=all_sentences).reports([item])
        sentences = [(each.line, each.text.split(), each.difficulty) for each in report.sentences]
        return report.status, report.difficulty, report.counts, sentences

    assert result("\r\n") == result("\r") == result("\n")


@seeded
@given(
    texts=st.lists(st.lists(st.sampled_from(SENTENCES), max_size=4).map(" ".join), max_size=12),
    data=st.data(),
)
def test_batching_and_order_change_nothing(texts, data):
    def result(report):
        labels = {name: level.label for name, level in report.levels.items()}
        return report.status, report.language, report.counts, labels, report.warnings

    shuffled = data.draw(st.permutations(texts))
    alone = {text: next(assess_many([text])) for text in texts}
    for text, report in zip(shuffled, assess_many(shuffled), strict=True):
        assert result(report) == result(alone[text])
        assert report.difficulty == pytest.approx(alone[text].difficulty, abs=1e-6)


def test_colour_codes_are_no_words():
    assert assess("\x1b[1;31mWe ran\x1b[0m home.").difficulty == assess("We ran home.").difficulty


@pytest.mark.parametrize(
    ("source", "format", "lang"),
    [
        pytest.param("We know an aquifer\ufeff", "txt", "en", id="reason past its sentence"),
    ],
)
def test_what_fuzzing_found(fuzz, source, format, lang):
    fuzz.check_text(source, format, lang)
