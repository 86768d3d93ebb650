import nltk
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import fidam_core as fidam
from fidam_core.parsing import constituency, read_sentence
from fidam_core.parsing.chart import ChartParser, Retokenizer, Sentence
from fidam_core.parsing.given import to_brackets, to_conllu
from fidam_core.paths import MODELS
from fidam_core.training.treebanks import labelled_f1

TEXT = "She saw the man with a telescope."


def phrases(example):
    return {(phrase.label, example.rejoin(phrase.words)) for phrase in example.phrases}


def test_the_embedded_parser_finds_the_phrases_of_a_plain_sentence():
    assert phrases(read_sentence("The old dog slept on the porch.", None, None, True)) == {
        ("S", "The old dog slept on the porch."),
        ("NP", "The old dog"),
        ("VP", "slept on the porch"),
        ("PP", "on the porch"),
        ("NP", "the porch"),
    }
    assert sum(file.stat().st_size for file in (MODELS / "parser").iterdir()) <= 25e6


def test_start_and_stop_are_the_special_tokens():
    found = Retokenizer(str(MODELS / "parser"))(
        ["unwatchable", "\ufe0f", "film"], [True, True, False]
    )
    last = len(found["input_ids"]) - 1
    assert found["words_from_tokens"] == [0, last - 3, last - 2, last - 1, last]


@pytest.fixture(scope="module")
def release_layout(tmp_path_factory):
    """An untrained folder laid out like benepar_en3: T5, an extra encoder, and pickled tensors."""
    folder = tmp_path_factory.mktemp("data") / "models" / "benepar_en3"
    tokenizer = transformers.T5Tokenizer(
        vocab=[
            ("<pad>", 0),
            ("</s>", 0),
            ("<unk>", 0),
            ("\u2581", -1),
            *((c, -2) for c in "abcdefghijklmnopqrstuvwxyz."),
        ],
        extra_ids=0,
    )
    config = transformers.T5Config(
        vocab_size=len(tokenizer), d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2
    )
    hparams = dict.fromkeys(
        ["morpho_emb_dropout", "relu_dropout", "residual_dropout", "attention_dropout"], 0.1
    )
    hparams |= {
        "d_model": 16,
        "num_heads": 2,
        "d_kv": 8,
        "d_ff": 16,
        "num_layers": 1,
        "d_label_hidden": 8,
    }
    hparams |= {
        "encoder_max_len": 64,
        "use_encoder": True,
        "use_pretrained": True,
        "use_chars_lstm": False,
        "predict_tags": False,
    }
    config.benepar = {
        "tag_vocab": {},
        "label_vocab": {"": 0, "S": 1},
        "char_vocab": None,
        "hparams": hparams,
    }
    tokenizer.save_pretrained(folder)
    config.save_pretrained(folder)
    parser = ChartParser(config.benepar, transformers.AutoModel.from_config(config), str(folder))
    state = parser.state_dict() | {"pretrained_model.embeddings.position_ids": torch.arange(3)}
    torch.save(state, folder / "benepar_model.bin")
    return folder


def test_benepar_en3_is_preferred_where_it_is_installed(release_layout, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(release_layout.parent.parent)])
    parser, source = constituency.load.__wrapped__(None)
    encoded = parser.retokenizer(["a", "b"], [True, False])
    assert source == "benepar_en3"
    assert encoded["words_from_tokens"] == [0, 2, 4, 5]  # shifted by the decoder's leading pad


def test_a_user_can_name_other_parsers(release_layout):
    found = fidam.ls_tree("the dog slept.", "sst-bow", parser=f"en_core_web_sm, {release_layout}")
    assert found.source == "benepar_en3" and found.nodes[0].words == (0, 1, 2, 3)
    for name in ("benepar_xx9", "xx_nothing", "numpy"):
        with pytest.raises(fidam.InputError, match=name):
            fidam.ls_tree("the dog slept.", "sst-bow", parser=name)


def test_a_parse_survives_being_written_out_and_read_back():
    text = "It (mostly) isn't bad. Wow. I liked it."
    parsed = read_sentence(text, None, None, True)
    again = read_sentence(text, None, f"{to_conllu(parsed)}\n{to_brackets(parsed)}", True)
    assert (again.heads, again.starts, again.phrases) == (
        parsed.heads,
        parsed.starts,
        parsed.phrases,
    )


def test_arr_and_cook_scores_follow_a_corrected_parse():
    before = fidam.explain(TEXT, "sst-lstm")
    head = 3 if before.example.heads[4] == 1 else 1
    parse = to_conllu(before.example.reattached(4, head))
    after = fidam.explain(TEXT, "sst-lstm", parse=parse)
    assert (4, head) in after.links and after.example.link_source == "your parse"
    assert (after.matrix == before.matrix).all() and after.nearness != before.nearness
    nodes = [
        {n.words for n in fidam.ls_tree(TEXT, "sst-lstm", "dependency", parse=p).nodes}
        for p in (None, parse)
    ]
    assert nodes[0] ^ nodes[1] == {(2, 3), (2, 3, 4, 5, 6)}


def test_treebank_brackets_with_traces_and_escapes():
    source = (
        "( (S (NP-SBJ (-NONE- *)) (VP (VB Go) (PRN (-LRB- -LRB-) (RB now) (-RRB- -RRB-))) (. .)))"
    )
    assert phrases(read_sentence("Go (now).", None, source, True)) == {
        ("S", "Go (now)."), ("VP", "Go (now)"), ("PRN", "(now)")
    }  # fmt: skip


def test_multiword_tokens():
    rows = [
        "1-2 don't",
        "1 do _ _ _ _ 3 aux",
        "2 n't _ _ _ _ 3 neg",
        "3 go _ _ _ _ 0 root",
        "4-5 au",
    ]
    rows += [
        "4 à _ _ _ _ 6 case",
        "5 le _ _ _ _ 6 det",
        "5.1 is _ _ _ _ _ _",
        "6 lit _ _ _ _ 3 obl",
    ]
    found = read_sentence("don't go au lit", None, "\n".join(rows), False)
    assert found.words == ["do", "n't", "go", "au", "lit"] and found.heads == (2, 2, -1, 4, 2)


@pytest.mark.parametrize(
    ("parse", "message"),
    [
        ("1 Dogs _ _ _ _ 2 x\n2 bark _ _ _ _ 1 x", "form a circle"),
        ("1 Dogs _ _ _ _ 9 x\n2 bark _ _ _ _ 0 x", "needs a head from 0 to 2"),
        ("1 Cats _ _ _ _ 2 x\n2 bark _ _ _ _ 0 x", "has “Cats” where the text has “Dogs”"),
        ("1 Dogs _ _ _ _ 0 x", "ends before “bark”"),
        ("(S (NP Dogs) bark", "do not balance"),
        ("Dogs bark", "not CoNLL-U"),
    ],
)
def test_a_bad_parse_names_its_fault(parse, message):
    with pytest.raises(fidam.InputError, match=message):
        fidam.ls_tree("Dogs bark", "sst-bow", parse=parse)


BITS = st.sampled_from(
    [
        "(",
        ")",
        "(S ",
        "(NP ",
        "Dogs ",
        "bark ",
        "1 Dogs _ _ _ _ ",
        "2 bark _ _ _ _ ",
        "0 x\n",
        "1 x\n",
        "2\n",
        "1-2 ",
        "\n",
        "_ ",
        "# c\n",
    ]
)


@given(st.lists(BITS, max_size=8).map("".join), st.sampled_from(["constituency", "dependency"]))
def test_any_parse_gives_a_tree_or_an_input_error(parse, tree):
    try:
        found = fidam.ls_tree("Dogs bark", "sst-bow", tree, parse=parse)
    except fidam.InputError:
        return
    assert found.words == ["Dogs", "bark"] and found.figure().data


def test_labelled_f1_ignores_punctuation_and_the_top_node():
    gold = nltk.Tree.fromstring("(TOP (S (NP (D a) (N b)) (VP (V c) (PRT (R d))) (. .)))")
    guess = nltk.Tree.fromstring("(TOP (S (D a) (NP (N b)) (VP (V c) (ADVP (R d)) (. .))))")
    sentence = Sentence(gold.leaves(), [], [tag for _, tag in gold.pos()], gold)
    assert labelled_f1([sentence], [guess]) == 75
