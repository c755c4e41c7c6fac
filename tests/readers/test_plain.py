import pytest


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_only_a_blank_line_ends_a_block(prose, end):
    source = f"One{end}two.{end} \t{end}Three.{end}"
    assert prose(source) == [f"One{end}two.", "Three."]


@pytest.mark.parametrize("gap", ["\f", "\u2029", "\n\u200b\n", "\n=====\n"])
def test_other_paragraph_breaks(prose, gap):
    assert prose(f"One{gap}Two") == ["One", "Two"]


@pytest.mark.parametrize(
    ("source", "blocks"),
    [
        ("Buy\n- milk\n- brown\n  eggs", ["Buy", "milk", "brown\n  eggs"]),
        ("Buy this:\n* milk", ["Buy this:", "milk"]),
        ("• milk\r\n•eggs", ["milk", "eggs"]),
        ("Steps\n1. Mix\n2. Bake", ["Steps", "Mix", "Bake"]),
        ("1. Mix\n\n2. Bake", ["Mix", "Bake"]),
        ("1. Mix\n1. Bake", ["Mix", "Bake"]),
        ("1. Mix\n  1. Eggs\n  2. Milk\n2. Bake", ["Mix", "Eggs", "Milk", "Bake"]),
        ("2) Bake it.", ["Bake it."]),
        ("a) Mix\nb) Bake", ["Mix", "Bake"]),
        ("Steps\na. Mix\nb. Bake", ["Steps", "Mix", "Bake"]),
        ("A) Mix\n\nB) Bake", ["Mix", "Bake"]),
        (
            "(i) mix;\n(ii) bake;\n(iii) cool\n(iv) cut\n(v) eat",
            ["mix;", "bake;", "cool", "cut", "eat"],
        ),
        ("I. Mix\n  A. Eggs\n  B. Milk\nII. Bake", ["Mix", "Eggs", "Milk", "Bake"]),
        ("☐ milk\n☑ eggs\n➤ tea", ["milk", "eggs", "tea"]),
        ("1、打扫房间\n2、去图书馆", ["打扫房间", "去图书馆"]),
        ("计划\n（1）打扫\n（2）还书", ["计划", "打扫", "还书"]),
        ("十、打扫\n十一、还书", ["打扫", "还书"]),
        ("1. Anreise\n2. Feier am\n3. Oktober", ["Anreise", "Feier am\n3. Oktober"]),
    ],
)
def test_list_items_are_blocks_without_their_marker(prose, source, blocks):
    assert prose(source) == blocks


@pytest.mark.parametrize(
    "source",
    [
        "A. Smith wrote it.\nA. Jones read it.",
        "J. Smith wrote it.\nK. Jones read it.",
        "Wir treffen uns am\n14. Februar oder am\n15. Februar in Ulm.",
        "3. Oktober ist ein Feiertag.",
        "Sie lebte im\n19. Jahrhundert und er im\n20. Jahrhundert.",
        "The plan was good\n- or so we thought - and\nwe kept it.",
        "It is shown (in figure\n2) that it works.",
        "-5 degrees is cold.",
        "1、2月份很冷。",
    ],
)
def test_what_only_looks_like_a_list_stays_whole(prose, source):
    assert prose(source) == [source]
