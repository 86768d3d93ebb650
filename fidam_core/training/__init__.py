"""How every file in assets/ is made. This table is light; the code that trains loads on demand."""

from fidam_core.models import FORMAL_MODELS, MODELS
from fidam_core.tables import Row

SST_MODELS = [name for name in MODELS if name.startswith("sst-")]

#: Each row's code takes (name, data, output, seed) and returns the record that it stored.
TRAINABLE: dict[str, Row] = {
    **{
        name: Row(MODELS[name].label, "Needs no data.", "training.recipes:train_formal")
        for name in FORMAL_MODELS
    },
    **{
        name: Row(
            MODELS[name].label, "From SST, or your labelled file.", "training.words:train_words"
        )
        for name in SST_MODELS
    },
    "acceptability": Row(
        "The CoLA adapter", "From CoLA.", "training.acceptability:train_acceptability"
    ),
    "parser": Row(
        "The constituency parser", "From MASC, GUM and CRAFT.", "training.parser:train_parser"
    ),
    "books": Row("Word counts", "From public-domain books.", "training.books:count_books"),
}
