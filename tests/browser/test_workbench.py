import pytest
from playwright.sync_api import expect

import fidam_core as fidam
from fidam_core.examples import minimal_pairs
from fidam_core.figures.grids import axes
from fidam_core.methods import combinations
from fidam_core.models import MODELS
from fidam_core.studies import STUDIES, shipped
from tests.browser.driver import Tab, server


def test_a_minimal_pair_side_by_side(tab):
    _, good, bad = minimal_pairs()[0]
    tab.open("compare", **{"a-text": "Good", "b-text": "Bad"}).click("Minimal pairs")
    tab.page.get_by_role("menuitem").first.click()
    left, right = (fidam.explain(text, "acceptability").matrix for text in (good, bad))
    assert tab.settle().matrix("a-heatmap") == pytest.approx(left, abs=1e-3)
    assert tab.matrix("difference") == pytest.approx(right - left, abs=1e-3)
    assert tab.trace("a-heatmap", "scores")["zmax"] == tab.trace("b-heatmap", "scores")["zmax"]
    assert "Rank agreement" in tab.text


def test_differing_parses_are_named_and_one_can_serve_both(tab):
    sides = {"a-model": "dyck-lstm", "b-model": "dyck-lstm", "a-text": "(())[]", "b-text": "()()[]"}
    assert "different links" in tab.open("compare", **sides).text
    tab.click("Use the left parse for both")
    assert tab.trace("a-heatmap", "links")["x"] == tab.trace("b-heatmap", "links")["x"]


def test_the_whole_grid_fills_in(tab):
    tab.open("compare", view="grid", text="([])[]", samples=2)
    keys = {
        (method, baseline or "none")
        for method, baseline in combinations(MODELS["dyck-lstm"].offers)
    }
    assert tab.plot("grid").locator(".annotation").count() == len(keys)
    rows, columns = axes(keys)
    tab.click_cell("grid", rows.index("stii"), columns.index("zero"))
    assert tab.matrix() == pytest.approx(
        fidam.explain("([])[]", "dyck-lstm", "stii", "zero").matrix, abs=1e-3
    )


def test_an_uploaded_corpus_runs_and_a_row_opens(tab, tmp_path):
    (path := tmp_path / "mine.csv").write_text(
        "id;Sentence\n1;It is fine.\n2;\n3;=1+1 is not fine\n"
    )
    assert "24 of 24 explained" in tab.open("corpus", model="sst-lstm").text
    assert "2 of 3 explained" in tab.upload(path).text and "1 of 3 inputs could not" in tab.text
    assert b"'=1+1 is not fine" in tab.download("CSV")
    tab.page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 85})
    tab.settle().click("Open this row in Sentence")
    assert "/sentence" in tab.page.url and tab.query["text"] == "=1+1 is not fine"
    assert tab.matrix() == pytest.approx(
        fidam.explain("=1+1 is not fine", "sst-lstm", "group-ablation").matrix, abs=1e-3
    )


def test_experiments_show_every_study_and_open_an_example(tab):
    tab.open("experiments")
    cells = {(c["row"], c["column"]): c for c in shipped("table-2")["panels"]["LSTM"]}
    rows, columns = axes(set(cells))
    assert f"{cells['sii', 'zero']['mean']:.3f}" in tab.plot("table-2").text_content()
    tab.click_cell("table-2", rows.index("sii"), columns.index("zero"))
    example = fidam.explain(cells["sii", "zero"]["example"], "dyck-lstm", baseline="zero")
    assert tab.matrix() == pytest.approx(example.matrix, abs=1e-3)
    assert "0.555" in tab.click("The paper's").plot("table-2").text_content()
    for name, row in STUDIES.items():
        tab.page.get_by_test_id("stSidebar").get_by_text(row.label).click()
        assert f"Made by: fidam study {name}" in tab.settle().text


def test_a_study_reruns_on_what_the_user_types(tab):
    tab.open("experiments", study="while").page.get_by_role("textbox").first.fill(
        "While it is <b>slow</b>, I love it."
    )
    tab.page.keyboard.press("Control+Enter")
    assert "While it is <b>slow</b>, I love it." in tab.settle().click("Rerun a small sample").text


def test_every_lesson_has_a_live_figure_and_a_link_onward(tab):
    tab.open("learn")
    both, first, second = fidam.predict(["not heartwarming", "not", "heartwarming"])
    assert (
        f"{abs(both):.2f}" in tab.text
        and f"{abs(first):.2f}" in tab.text
        and f"{second:.2f}" in tab.text
    )
    for lesson in range(1, 8):
        assert tab.page.get_by_role("heading").first.inner_text().startswith(f"{lesson}. ")
        expect(tab.page.locator(".js-plotly-plot").first).to_be_visible()
        expect(tab.page.get_by_role("link", name="Take this further")).to_be_visible()
        expect(tab.page.get_by_role("heading").first).to_be_in_viewport()
        if lesson < 7:
            tab.click("Next lesson")
    assert "Made by: fidam study table-3" in tab.click("Take this further in the explorer").text


def test_presenting_enlarges_type_and_hides_controls(tab):
    tab.open("formal").click("Presenting")
    assert tab.page.evaluate("getComputedStyle(document.documentElement).fontSize") == "19px"
    assert "Export" not in tab.text and tab.query["presenting"] == "1"


def test_a_grammar_is_edited_trained_explained_saved_and_loaded(tab, tmp_path):
    assert (
        "uses T, which no rule defines" in tab.open("grammar").type("Grammar", "S -> 'a' T\n").text
    )
    tab.type("Grammar", "S -> 'a' S 'b' | 'c' S 'd'\nS -> 'a' 'b' | 'c' 'd'").click("Train")
    assert "Perfect: 100.00% on training strings, 100.00% on held-out" in tab.text
    matrix = tab.type("String", "a c d b").matrix()
    assert "ARR" in tab.page.locator(".arr").inner_text() and matrix.shape == (4, 4)
    (path := tmp_path / "model.zip").write_bytes(tab.download("Model"))
    assert tab.open("grammar", text="a c d b").upload(path).matrix() == pytest.approx(
        matrix, abs=1e-4
    )


def test_a_class_gets_only_what_the_host_listed(browser, capfd):
    flags = ["--host", "0.0.0.0", "--models", "dyck-lstm,sst-bow"]
    with server(*flags, FIDAM_PRESENTER="key") as host:
        assert "The class joins at:" in capfd.readouterr().out
        tab = Tab(browser, host.url).open("sentence", model="/etc", parser="/etc", text="So good")
        assert "unknown model" in tab.text and "No interactions" in tab.text
        assert "has not let visitors train" in tab.open("grammar", presenter="guess").text
        assert "has not let visitors start studies" in tab.open("experiments").text
        expect(
            tab.open("grammar", presenter="key").page.get_by_role("button", name="Train")
        ).to_be_visible()
        assert "presenter" not in tab.query
        text = tab.open("experiments", study="table-3", presenter="key").text
        assert "Made by: fidam study table-3" in text and "the host has not listed" in text
        tab.page.close()
