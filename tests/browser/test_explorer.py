import csv
import io
import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import fidam_core as fidam
from fidam_core.figures.style import number
from tests.browser.driver import Tab, server

SENTENCE = "It is not heartwarming or entertaining."
NUMBER = r"[+−]?\d+\.?\d*(?:e-\d+)?"


def assert_shows(tab, text, model, **options):
    """The heatmap, both trees and the ARR on the page are those that Python gives."""
    expected = fidam.explain(text, model, **options)
    assert tab.matrix() == pytest.approx(expected.matrix, abs=1e-3)
    assert tab.plot("heatmap").locator(".xtick").all_text_contents() == expected.words
    assert tab.page.locator(".arr").inner_text() == f"ARR {expected.arr:.2f}"
    for tree in ("constituency", "dependency"):
        given = {name: options[name] for name in ("parse", "original") if name in options}
        scores = fidam.ls_tree(text, model, tree, **given)
        drawn, wanted = (
            tab.trace(f"{tree}-0", "nodes")["hovertext"],
            scores.figure().data[-1].hovertext,
        )
        assert len(drawn) == len(scores.nodes)
        for shown, own in zip(drawn, wanted, strict=True):
            assert re.split(NUMBER, shown) == re.split(NUMBER, own)
            assert numbers(shown) == pytest.approx(numbers(own), abs=0.11)
    return expected


def numbers(text):
    return [float(found.replace("−", "-")) for found in re.findall(NUMBER, text)]


def test_a_deep_link_restores_its_view_on_a_fresh_server(browser):
    with server() as fresh:
        tab = Tab(browser, fresh.url).open(
            "formal", text="[()]()", method="stii", baseline="zero", ranks=1
        )
        assert_shows(tab, "[()]()", "dyck-lstm", method="stii", baseline="zero")
        expect(tab.page.get_by_role("link", name="Grammar lab")).to_be_visible()
        expect(tab.plot("ranks")).to_be_visible()
        tab.page.close()


def test_start_opens_on_a_live_example(tab):
    assert tab.open().matrix() == pytest.approx(
        fidam.explain("([()])[]()", "dyck-lstm").matrix, abs=1e-3
    )


def test_a_typed_sentence_through_a_change_of_method_and_baseline(tab):
    tab.open("sentence", text="Fine").type("Sentence", SENTENCE)
    assert_shows(tab, SENTENCE, "sentiment")
    box = tab.plot("heatmap").bounding_box()
    assert box["y"] + box["height"] <= 768
    tab.choose("Method", "Group Ablation").choose("Baseline", "Zero")
    assert_shows(tab, SENTENCE, "sentiment", method="group-ablation", baseline="zero")
    assert tab.query == {"text": SENTENCE, "method": "group-ablation", "baseline": "zero"}

    tab.choose("Baseline", "Delete").click_cell("heatmap", 2, 3)
    assert tab.query["cell"] == "2,3"
    row = tab.page.locator(".calls tr").nth(4).inner_text()
    assert row.split("\t") == [
        "It is or entertaining .",
        number(fidam.predict("It is or entertaining.")[0]),
    ]


@pytest.mark.parametrize(
    ("label", "model"),
    [("Dyck-2 Transformer", "dyck-transformer"), ("Palindrome LSTM", "palindrome-lstm")],
)
def test_a_generated_string_and_its_corruption(tab, label, model):
    tab.open("formal").choose("Model", label).click("Generate").choose("Method", "Shapley-Taylor")
    string = tab.query["text"]
    assert assert_shows(tab, string, model, method="stii").verdict.label == "well-formed"
    tab.click("Corrupt")
    assert_shows(tab, tab.query["text"], model, method="stii", original=string)
    assert "This string is ill-formed" in tab.text


def test_quick_changes_end_on_the_last_and_back_undoes_one(tab):
    tab.open("formal")
    for count in range(1, 9):
        tab.enter("String", "()" * count)
        tab.page.wait_for_timeout(40 * count)
    assert len(tab.settle().matrix()) == 16 and tab.query["text"] == "()" * 8
    tab.type("String", "[]").page.go_back()
    assert len(tab.settle().matrix()) == 16
    expect(tab.page.get_by_role("textbox", name="String")).to_have_value("()" * 8)


def test_bad_input_and_bad_links_get_a_message_in_place(tab):
    tab.open("formal", method="magic", budget=-1, baseline="mask", model="../secret")
    assert_shows(tab, "([()])[]()", "dyck-lstm")
    for part in (
        "unknown method, “magic”",
        "budget must be a whole number",
        "has no mask token",
        "unknown model",
    ):
        assert part in tab.text
    assert tab.type("String", "(x)").text.count("“x” is not a symbol") == 1
    assert not tab.plot("heatmap").count()
    assert "The input is empty" in tab.type("String", " ").text


def test_a_link_never_loads_an_unlisted_model_unasked(tab):
    assert "which is not built in" in tab.open("sentence", model="owner/unknown").text
    assert "could not be downloaded" not in tab.text
    assert "could not be downloaded" in tab.click("Load this model").text


def test_markup_is_literal_on_the_page(tab):
    text = "a <b>bold</b> & <3 $5 or $6, *really* :red[no] :smile: <img src=x>"
    tab.open("sentence", model="sst-lstm", method="group-ablation", text=text)
    assert_shows(tab, text, "sst-lstm", method="group-ablation")
    tab.open("sentence", model="sst-lstm", method=":smile: $a$ *b* <i>")
    assert "“:smile: $a$ *b* <i>”" in tab.text
    assert not tab.page.get_by_test_id("stMain").locator("img, .katex, em").count()


def test_an_estimate_can_be_stopped_refined_and_shared(tab):
    text = "The plot is silly, but the cast is a joy to watch."
    tab.page.goto(f"{tab.url}/sentence?text={text}&budget=4096")
    tab.page.locator(".st-key-budget-stop button").click()
    used = int(tab.settle().query["budget"])
    assert used < 4096 and f"estimate from {used} coalitions" in tab.text
    tab.open("sentence", text=text, budget=32).click("Refine")
    assert tab.query["budget"] == "64"
    assert_shows(tab, text, "sentiment", budget=64)
    assert re.search(r"ARR 0\.\d\d \(0\.\d\d to [01]\.\d\d\)", tab.text)


def test_on_a_phone_the_trees_fit_the_screen(browser, url):
    tab = Tab(browser, url, 390, 844, user_agent="Mozilla/5.0 (iPhone) Mobile").open("sentence")
    for name in ("heatmap", "constituency-0", "dependency-0"):
        box = tab.plot(name).bounding_box()
        assert box["x"] + box["width"] <= 390
    tab.page.close()


def test_a_corrected_parse_moves_arr_and_trees(tab):
    text = "She saw the man with a telescope."
    tab.open("sentence", model="sst-lstm", text=text).click("Correct the parse")
    tab.choose("The word", "5. with").choose("depends on", "1. She").click("Reattach")
    assert (4, 0) in assert_shows(tab, text, "sst-lstm", parse=tab.query["parse"]).links
    assert "from your parse" in tab.text


def test_a_review_is_coloured_and_one_sentence_shown_under_four_models(tab):
    review = "It is dull. I was bored. The songs are fine. Do not go."
    tab.open("sentence", model="sst-cnn", method="group-ablation", text=review, sentence=3)
    assert tab.page.locator(".coloured").inner_text() == review
    assert "".join(tab.page.locator(".chosen").all_inner_texts()) == "Thesongsarefine."
    tab.click("All four sentiment models")
    for name in ("BoW", "CNN", "LSTM", "BERT"):
        assert "songs" in tab.plot(f"{name}-2").text_content()


def test_every_export_has_its_content_and_a_saved_result_opens_again(tab, tmp_path):
    expected = fidam.explain("([])()", "dyck-lstm")
    tab.open("formal", text="([])()").page.get_by_role("button", name="Export").first.click()
    files = {kind: tab.settle().download(kind) for kind in ("SVG", "PNG", "HTML", "CSV", "JSON")}
    assert files["SVG"].startswith(b"<svg") and b"towards well-formed" in files["SVG"]
    assert files["PNG"].startswith(b"\x89PNG") and int.from_bytes(files["PNG"][16:20]) == 1200
    assert b"Plotly.newPlot" in files["HTML"] and expected.revision.encode() in files["HTML"]
    scores = [
        float(row["score"]) for row in csv.DictReader(io.StringIO(files["CSV"].decode("utf-8-sig")))
    ]
    assert scores == pytest.approx(expected.matrix[np.triu_indices(6)], abs=1e-4)
    assert json.loads(files["JSON"])["arr"] == expected.arr
    assert "fidam.explain(" in tab.page.get_by_test_id("stPopoverBody").inner_text()

    (saved := tmp_path / "saved.json").write_bytes(
        files["JSON"].replace(b"dyck-lstm", b"long-gone")
    )
    assert tab.open("open").upload(saved).matrix() == pytest.approx(expected.matrix, abs=1e-4)
