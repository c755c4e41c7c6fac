import pytest

from readlevel.readers import parse


@pytest.mark.parametrize(
    ("source", "blocks"),
    [
        ("====\nOne\n====\n\nTwo\n---\n\n* a\n\n#. b", ["One", "Two", "a", "b"]),
        ("A *b* **c** `d e <http://f>`_ g_ h\\ i [1]_", ["A b c d e g hi"]),
        ("See :ref:`the guide <label>` and :term:`yeast`.", ["See the guide and yeast."]),
        ("Like this::\n\n   code\n\nEnd", ["Like this:", "End"]),
        ("Term\n   Meaning", ["Term", "Meaning"]),
        ("| Roses are\n| red\n\n| Next", ["Roses are\nred", "Next"]),
        (".. note:: One\n   two\n\n   Three", ["One\ntwo", "Three"]),
        (".. seealso::\n   Body", ["Body"]),
        (".. versionadded:: 3.1 Body\n.. deprecated:: 2.0\n   More", ["Body", "More"]),
        (".. function:: f(x)\n   :async:\n\n   Body\n\n   :param x: Size", ["Body", "Size"]),
        (".. figure:: a.png\n   :alt: no\n\n   Caption", ["Caption"]),
        (".. epigraph::\n\n   Words", ["Words"]),
        (".. only:: html\n\n   Title\n   -----\n\n   Body", ["Title", "Body"]),
        (".. list-table:: A\n   :widths: 1 2\n\n   * - b\n     - c", ["A", "b", "c"]),
        ('.. csv-table::\n   :widths: 1\n\n   a, "b, c"', ["a", "b, c"]),
        (".. [#] Note", ["Note"]),
        ("An *open mark", ["An *open mark"]),
        ("=======\nTitle\n-------\n\nBody", ["Title", "Body"]),
        ("+---+---+\n| a | long |\n+---+---+\n\nEnd", ["a", "long", "End"]),
    ],
)
def test_prose_is_what_a_reader_sees(prose, capfd, source, blocks):
    assert prose(source, "rst") == blocks
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "source",
    [
        ".. no\n   no\n\n.. _no: http://no\n\nYes",
        ".. code-block:: python\n\n   no\n\n>>> no\n\nYes",
        ".. toctree::\n\n   no\n\n.. math::\n\n   no\n\nYes :math:`no`",
        ":tocdepth: 2\n\nYes |logo|\n\n.. |logo| image:: no.png",
    ],
)
def test_what_is_not_prose_is_left_out(prose, source):
    assert prose(source, "rst") == ["Yes"]


def test_literals_and_sphinx_roles_are_inline_code():
    (block,) = parse("Call :py:func:`~os.path.join` with ``a *b*``.", "rst").blocks
    assert [block.text[start:end] for start, end in block.code] == ["join", "a *b*"]


@pytest.mark.parametrize(
    "directive", ["include:: {}", "raw:: html\n   :file: {}", "csv-table::\n   :file: {}"]
)
def test_no_other_file_is_read(prose, tmp_path, directive):
    other = tmp_path / "other.txt"
    other.write_text("Elsewhere")
    assert prose(f".. {directive.format(other)}\n\nYes", "rst") == ["Yes"]


def test_a_long_document_loses_nothing_between_its_parts(prose):
    section = "Text\n\n==  ==\na   b\n\nc   d\n==  ==\n\n"
    assert prose(section * 150, "rst") == ["Text", "a", "b", "c", "d"] * 150
