from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import fidam_core as fidam
from fidam_core.languages.builtin import DYCK, LANGUAGES
from fidam_core.languages.notation import read_language
from fidam_core.languages.presets import PRESETS
from fidam_core.training.lab import preview


def dyck(text):
    while text != (shorter := text.replace("()", "").replace("[]", "")):
        text = shorter
    return not text


def palindrome(text, mark=""):
    half = text[: len(text) // 2]
    return all(c.islower() for c in half) and text == half + mark + half[::-1].upper()


ORACLES = {
    "dyck": dyck,
    "identity": lambda text: len(text) > 1 and text[0] == text[1],
    "palindrome": palindrome,
    "marked-palindrome": lambda text: palindrome(text, "#"),
}


def strings(symbols, n):
    return ["".join(letters) for letters in product(symbols, repeat=n)]


@pytest.mark.parametrize(
    ("name", "symbols"),
    [("dyck", "()[]"), ("identity", "abc"), ("palindrome", "abAB"), ("marked-palindrome", "abAB#")],
)
def test_recognition_matches_an_independent_recogniser(name, symbols):
    language = LANGUAGES[name]
    for n in range(1, 7):
        texts = strings(symbols, n)
        found = language.chart.accepts(np.array([language.read(text) for text in texts]))
        assert found.tolist() == [ORACLES[name](text) for text in texts]


@pytest.mark.parametrize("name", LANGUAGES)
def test_generated_and_mapped_strings_are_well_formed_and_corruptions_are_not(name):
    language, rng = LANGUAGES[name], np.random.default_rng(0)
    good = language.generate(language.longest, 200, rng)
    bad, found = language.corrupt(good, rng)
    texts = list(map(language.write, good))
    assert found.all() and not any(ORACLES[name](language.write(row)) for row in bad)
    assert all(map(ORACLES[name], texts))
    assert all(ORACLES[name](text.translate(str.maketrans(language.mapping))) for text in texts)


def test_the_uniform_chart_draws_every_string_equally_often():
    drawn = DYCK.chart.draw(np.ones((1, 6, 4)), 8000, seed=0)[0][0]
    counts = Counter(map(DYCK.write, drawn))
    assert set(counts) == set(filter(dyck, strings("()[]", 6)))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_generation_follows_the_rules_probabilities():
    language = read_language("S -> A A\nA -> 'x' [0.8] | 'y' [0.2]")
    counts = Counter(map(language.write, language.generate(2, 4000, np.random.default_rng(0))))
    seen = [counts[text] for text in ("x x", "x y", "y x", "y y")]
    assert chisquare(seen, 4000 * np.array([0.64, 0.16, 0.16, 0.04])).pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "text", "links"),
    [
        ("dyck", "( [ ] ) ()", [(0, 3), (1, 2), (4, 5)]),
        ("identity", "aabcb", [(0, 1)]),
        ("palindrome", "abcCBA", [(0, 5), (1, 4), (2, 3)]),
        ("marked-palindrome", "ab#BA", [(0, 4), (1, 3)]),
    ],
)
def test_gold_links(name, text, links):
    assert list(LANGUAGES[name].example(text).links) == links


@given(st.text("()[]", min_size=1, max_size=12))
def test_the_break_is_the_first_symbol_that_nothing_can_mend(text):
    def viable(prefix):
        while prefix != (shorter := prefix.replace("()", "").replace("[]", "")):
            prefix = shorter
        return not set(prefix) & set(")]")

    expected = max(k for k in range(len(text) + 1) if viable(text[:k]))
    assert DYCK.chart.viable_prefix(DYCK.read(text)) == expected


def test_the_papers_own_dyck_grammar_works_despite_empty_and_ambiguous_rules():
    language = read_language("S → '[' S ']' | '(' S ')' | S S | ε  # as printed")
    for text in strings("()[]", 4) + strings("()[]", 3):
        assert language.accepts(" ".join(text)) == dyck(text)
    example = language.example("( ) ( ) [ ( ) ]")
    assert example.links == DYCK.example("()()[()]").links
    assert {p.words for p in example.phrases} == {p.words for p in DYCK.example("()()[()]").phrases}


def test_a_rule_that_can_loop_in_place_still_gives_a_derivation():
    language = read_language("S -> | S A | 'x' 'z'\nA -> S | 'y'")
    assert language.example("x z y y").links == ((0, 1),)


def test_marks_link_subject_and_verb_across_an_attractor():
    example = read_language(PRESETS["Toy English"]).example("the dog near the cats sees the birds")
    assert [(example.words[i], example.words[j]) for i, j in example.links] == [("dog", "sees")]


def test_a_preset_of_a_built_in_language_keeps_its_mapping():
    assert read_language(PRESETS["Dyck-2"]).mapping == DYCK.mapping
    assert not read_language(PRESETS["Arithmetic"]).mapping


def test_a_grammar_as_people_type_it_equals_the_clean_one():
    clean = read_language("S -> 'a' S 'b' [0.5] | 'a' 'b' [0.5]").grammar
    typed = "\ufeff# pairs\r\n\r\nS->\u2018a\u2019\u00a0S \"b\" [0,5]\r\n   | 'a' \\\n 'b'\r\n"
    assert read_language(typed).grammar == clean


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("S -> 'a' S", "The rule S -> 'a' S never ends"),
        ("S -> 'a' B", "uses B, which no rule defines"),
        ("S -> 'a' S | 'b' S | 'a' | 'b'", "accepts every string"),
        ("S -> 'a' 'b' [0.2] | 'b' [0.2]", "probabilities of S sum to 0.4"),
        ("S -> 'a' 'b'\nS = 'a'", "Line 2"),
        ("S -> 'a b' 'c'", "holds a space"),
        ("S -> 'a'^ 'b'^ 'c'^", "more than two"),
        ("S -> 'a'", "no string of 2 to 64"),
        ("", "no finished rule"),
        ("S -> 'a' 'b'\n" * 201, "limit of 200 rules"),
        (
            "S -> " + " | ".join(f"'w{i}' 'x'" for i in range(64)),
            "65 terminals, and the limit is 64",
        ),
        ("S ->" + " 'a'" * 9, "limit of 8 children"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_grammar_names_the_rule_or_the_cause(source, message):
    with pytest.raises(fidam.InputError, match=message):
        preview(source)


SYMBOLS = st.sampled_from(["S", "A", "B", "'x'", "'y'", "'z'", "A^", "'x'^", "|", "|", "[0.5]"])
RULES = st.tuples(st.sampled_from("SAB"), st.lists(SYMBOLS, max_size=6).map(" ".join))


@given(
    st.lists(RULES.map(" -> ".join), max_size=5).map("\n".join) | st.text(max_size=30),
    st.booleans(),
)
def test_any_grammar_gives_samples_or_an_input_error(source, endings):
    try:
        _, samples = preview(source := source + "\nA -> 'y'\nB -> 'z' |\nS -> 'x' 'z'" * endings)
    except fidam.InputError:
        return
    language = read_language(source)
    for good, bad in samples:
        assert language.example(good).link_source != "no grammar"
        assert not bad or not language.accepts(bad)
