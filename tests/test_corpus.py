import csv
import gc
import io
import json
import signal
import subprocess
import sys
import time
import tracemalloc
from collections import deque
from itertools import islice

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

import fidam_core as fidam
from fidam_core.corpus.delimited import Item
from fidam_core.corpus.live import run_live
from fidam_core.corpus.reading import SUFFIXES, read_corpus
from fidam_core.corpus.running import run_to_file
from fidam_core.files import decode
from fidam_core.languages.builtin import DYCK
from fidam_core.options import Options
from fidam_core.paths import EXAMPLES

TEXTS = ['He said "no", twice; then left.', "It is fine.", "=1+1 is fine"]


def table(delimiter, header=("id", "sentence"), **settings):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n", **settings).writerows(
        [header, *enumerate(TEXTS)]
    )
    return out.getvalue()


def read(content, name, column=None):
    return read_corpus(decode(content.encode(), name), name, column)


CLEAN = {
    "a.txt": "\n".join(TEXTS),
    "a.csv": table(","),
    "semicolons.csv": table(";"),
    "capitals.CSV": table(",", ("ID", " Sentence ")),
    "title.csv": "My corpus, version 2\n\n" + table(","),
    "excel.tsv": table("\t"),
    "commas.tsv": table(","),
    "quoted.tsv": table("\t", quoting=csv.QUOTE_ALL),
    "tabs.txt": table("\t"),
    "cola.tsv": "\n".join(f"gj04\t1\t\t{text}" for text in TEXTS),
    "a.jsonl": "\n".join(json.dumps({"Text": text}) for text in TEXTS),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(
    "saved",
    [str, lambda s: "\ufeff" + s.replace("\n", "\r\n"), lambda s: f"\n{s}".replace("\n", "\n\n")],
)
def test_a_file_as_people_save_it_equals_the_clean_one(name, saved):
    assert [item.text for item in read(saved(CLEAN[name]), name)] == TEXTS


def test_unbalanced_quotes_are_text_in_tsv_and_spoil_one_row_in_csv():
    rows = ['"Stop, he said.', '"Wow"', "It is fine."]
    assert [item.text for item in read("\n".join(f"a\t1\t{row}" for row in rows), "a.tsv")] == rows
    found = read('id,text\n1,"Stop, he said.\n2,Fine.\n3,Yes, really.\n4,"Two\nlines"', "a.csv")
    assert [(item.line, item.text, bool(item.problem)) for item in found] == [
        (2, "", True), (3, "Fine.", False), (4, "", True), (5, "Two lines", False)
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"text,sentence\na b,c d", "a.csv", "“text” or “sentence”. Name the column"),
        (b"good,bad\na b,c d", "a.csv", "No column is headed “sentence”"),
        ("caf\u00e9".encode("cp1252"), "a.txt", "not UTF-8"),
        ("a film".encode("utf-16"), "a.txt", "not UTF-8"),
        (b"\n \n", "a.txt", "is empty"),
        (b"sentence\n", "a.csv", "holds no inputs"),
        (b"a", "a.xlsx", "must end in"),
        (b"a\n" * 100_001, "a.txt", "limit of 100,000 inputs"),
        (b"a" * (20 * 2**20 + 1), "a.txt", "limit of 20 MB"),
    ],
    ids=lambda value: str(value[:16]),
)
def test_an_ambiguous_or_oversized_file_names_the_cause(content, name, message):
    with pytest.raises(fidam.InputError, match=message):
        read_corpus(decode(content, name), name)


def test_a_spreadsheets_tsv_can_hold_line_breaks_and_tabs():
    found = read('id\ttext\n1\t"Two\nlines"\n2\t"A\ttab"\n3\tPlain', "a.tsv")
    assert [item.text for item in found] == ["Two lines", "A tab", "Plain"]


def test_a_column_can_be_named_or_numbered():
    assert [item.text for item in read("good,bad\na b,c d", "a.csv", "Bad")] == ["c d"]
    assert [item.text for item in read("a b,c d\ne f,g h", "a.csv", "2")] == ["c d", "g h"]


@given(
    st.lists(
        st.sampled_from(['"', ",", ";", "\t", "\n", "text", "a b", "{", "}", "1", "#", " ", "[]"]),
        max_size=14,
    ).map("".join),
    st.sampled_from(SUFFIXES),
)
def test_any_file_gives_items_or_an_input_error(content, suffix):
    try:
        assert any(item.text for item in read(content, f"a.{suffix}"))
    except fidam.InputError as error:
        assert str(error)


def test_a_treebanks_own_trees_are_used_and_credited():
    source = (EXAMPLES / "ud-pud-sample.conllu").read_text(encoding="utf-8")
    *_, found = run_live(source, "pud.conllu", None, "sst-lstm", Options("group-ablation"))
    first = found.result(0)
    rows = [row.split("\t") for row in source.split("\n\n")[0].splitlines() if row[0] != "#"]
    assert len(found.rows) == found.total == 24
    assert first.links == [(int(row[0]) - 1, int(row[6]) - 1) for row in rows if row[6] != "0"]
    assert first.example.link_source == "treebank pud.conllu"
    ranks = [
        r
        for k in range(24)
        for (i, j), r in zip(found.result(k).links, found.result(k).agreement.arr, strict=True)
        if abs(i - j) == 1
    ]
    near = found.summary.table("distance")[0]
    assert (near["group"], near["count"], near["arr"]) == (
        1,
        len(ranks),
        pytest.approx(np.mean(ranks)),
    )


@pytest.fixture
def corpus(tmp_path):
    strings = DYCK.generate(12, 150, np.random.default_rng(0))
    (path := tmp_path / "dyck.txt").write_text("\n".join(["(x)", *map(DYCK.write, strings)]))
    return path


def arguments(corpus, name):
    return ["run", corpus, "--model", "dyck-lstm", "--output", corpus.with_name(name)]


def assert_same_run(first, second):
    for a, b in zip(
        *(map(json.loads, path.read_text().splitlines()) for path in (first, second)), strict=True
    ):
        assert (a["run"], a["line"], a["text"], a.get("arr")) == (
            b["run"],
            b["line"],
            b["text"],
            b.get("arr"),
        )
        assert np.allclose(a.get("matrix", 0), b.get("matrix", 0), atol=1e-4)


def wait_for_lines(path, count, process):
    while not path.exists() or path.read_bytes().count(b"\n") < count:
        assert process.poll() is None
        time.sleep(0.01)


def test_a_bad_row_is_reported_by_number_and_the_rest_run(corpus, fidam_command):
    code, out, errors = fidam_command(*arguments(corpus, "plain.jsonl"))
    assert (
        code == 0
        and "150 of 151 inputs" in out
        and errors.startswith("Line 1: “x” is not a symbol")
    )
    last = fidam.from_json(corpus.with_name("plain.jsonl").read_text().splitlines()[-1])
    assert last.matrix == pytest.approx(fidam.explain(last.example.text, "dyck-lstm").matrix)


def test_a_killed_run_resumes_and_equals_the_plain_run(corpus, fidam_command):
    fidam_command(*arguments(corpus, "plain.jsonl"))
    killed = corpus.with_name("killed.jsonl")
    with subprocess.Popen(
        [sys.executable, "-m", "fidam_core", *arguments(corpus, killed.name)]
    ) as process:
        wait_for_lines(killed, 10, process)
        process.kill()
    killed.write_bytes(killed.read_bytes()[:-40])  # as if it died in the middle of a line
    assert killed.read_bytes().count(b"\n") < 151
    assert fidam_command(*arguments(corpus, killed.name))[0] == 0
    assert_same_run(corpus.with_name("plain.jsonl"), killed)


def test_a_dask_run_that_loses_a_worker_equals_the_plain_run(corpus, fidam_command):
    import os

    from distributed import Client, LocalCluster

    fidam_command(*arguments(corpus, "plain.jsonl"))
    spread = corpus.with_name("spread.jsonl")
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        command = [sys.executable, "-m", "fidam_core", *arguments(corpus, spread.name)]
        with subprocess.Popen([*command, "--scheduler", cluster.scheduler_address]) as process:
            wait_for_lines(spread, 10, process)
            os.kill(victim, signal.SIGKILL)
        assert process.returncode == 0
    assert_same_run(corpus.with_name("plain.jsonl"), spread)


def test_another_run_never_mixes_into_or_overwrites_a_file(corpus, fidam_command):
    corpus.write_text("()\n[]")
    fidam_command(*arguments(corpus, "first.jsonl"))
    corpus.with_name("notes.jsonl").write_text("my notes")
    for name, extra in (
        ("first.jsonl", ["--method", "stii"]),
        ("notes.jsonl", []),
        (corpus.name, []),
    ):
        before = corpus.with_name(name).read_bytes()
        code, _, errors = fidam_command(*arguments(corpus, name), *extra)
        assert code == 2 and "Name a new output file" in errors
        assert corpus.with_name(name).read_bytes() == before
    with FileLock(f"{corpus.with_name('first.jsonl')}.lock"):
        assert "Another run is writing" in fidam_command(*arguments(corpus, "first.jsonl"))[2]


def test_a_run_keeps_no_results_in_memory(tmp_path):
    def kept(count):
        items = [Item(k, "([])") for k in range(count)]
        records = run_to_file(items, "dyck-lstm", Options(), tmp_path / f"{count}.jsonl")
        tracemalloc.start()
        deque(islice(records, count), maxlen=0)  # the run stays open, holding whatever it keeps
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        records.close()
        return held

    kept(2)
    assert kept(450) < kept(150) + 300_000  # the 300 more records would take over 1 MB
