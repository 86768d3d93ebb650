"""Grammars to start from in the Grammar lab."""

from fidam_core.languages.builtin import DYCK, IDENTITY, PALINDROME

ARITHMETIC = """\
# A rule links the terminals that it introduces: here, the two brackets.
# One ^ names a rule's head.
E -> T [0.4] | T Op^ E [0.6]
T -> Num [0.6] | '(' E ')' [0.4]
Op -> '+' | '*'
Num -> '1' | '2' | '3'"""

ENGLISH = """\
# Two ^ link the heads of those children: here, subject and verb.
# One ^ names a rule's head.
S -> NPs^ VPs^ | NPp^ VPp^
NPs -> 'the' Ns^ [0.6] | 'the' Ns^ PP [0.4]
NPp -> 'the' Np^ [0.6] | 'the' Np^ PP [0.4]
PP -> Prep^ NPs | Prep^ NPp
VPs -> 'sleeps' | 'sees' NPs | 'sees' NPp
VPp -> 'sleep' | 'see' NPs | 'see' NPp
Ns -> 'dog' | 'cat' | 'bird'
Np -> 'dogs' | 'cats' | 'birds'
Prep -> 'near' | 'behind'"""

PRESETS = {
    "Toy English": ENGLISH,
    "Arithmetic": ARITHMETIC,
    "Dyck-2": str(DYCK.grammar),
    "Palindrome": str(PALINDROME.grammar),
    "Identity": str(IDENTITY.grammar),
}
