"""From English text to an example: words, a dependency tree and a constituency tree."""

import os
from functools import lru_cache

from fidam_core.example import Example
from fidam_core.parsing.dependency import DEFAULT, parse_dependencies


@lru_cache(maxsize=1024)  # the overfitting study reads a thousand sentences at each epoch
def read_sentence(text: str, parser: str | None, parse: str | None, phrases: bool) -> Example:
    """Parse tidy text. What the user's `parse` gives is used, and the parsers supply the rest."""
    names = [name.strip() for name in (parser or "").split(",") if name.strip()]
    benepar = next((name for name in names if _is_benepar(name)), None)
    spacy = next((name for name in names if not _is_benepar(name)), DEFAULT)
    if parse:
        from fidam_core.parsing.given import from_conllu, split_parse, with_brackets

        conllu, brackets = split_parse(parse)
        example = from_conllu(text, conllu) if conllu else parse_dependencies(text, spacy)
        if brackets:
            return with_brackets(example, brackets)
    else:
        example = parse_dependencies(text, spacy)
    if not phrases:
        return example
    from fidam_core.parsing.constituency import with_phrases  # benepar is slow to import

    return with_phrases(example, benepar)


def _is_benepar(name: str) -> bool:
    return name.startswith("benepar") or os.path.isfile(os.path.join(name, "config.json"))
