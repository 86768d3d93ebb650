"""Every stated limit, in one place."""

PAIR_WORDS = 64
TREE_WORDS = 2_000
WORD_LETTERS = 200
SENTENCE_WORDS = 250  # the constituency parser's chart grows with the cube of this
EXACT_PLAYERS = 20
ESTIMATE_COALITIONS = 4_096  # the estimator's memory grows with the square of this
SAMPLES = 256
EXACT_VALUES = 2**24  # coalitions times draws
CORPUS_BYTES = 20 * 2**20
CORPUS_INPUTS = 100_000
GRAMMAR_RULES = 200
GRAMMAR_TERMINALS = 64
RULE_CHILDREN = 8
CACHE_BYTES = 256 * 2**20
