#!/usr/bin/env python3
"""Prints the ordinary words of a language, which `verify` needs to tell them from names.

usage: derive-vocabulary.py en|de FOLDER... > src/language/facts/words_LANGUAGE.txt

A word is ordinary if the markdown in the folders has it mostly in lower case or, in German, mostly
after an article or an adjective. docs/preservation.md names the texts that were used.
"""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path

NOT_PROSE = re.compile(r"\A---.*?\n---|```.*?```|`[^`\n]*`|<[^>]*>|\]\([^)]*\)|\S+[/@_]\S+|\S+\.\w\S*", re.DOTALL)
WORD = re.compile(r"[^\W\d_]+|[.!?:\n#*\"“„]")
BEFORE_NOUN = re.compile(
    r"d(er|ie|as|en|em|es)|[kmsd]?ein(e[mnrs]?)?|(dies|jed|unser|ihr|all|viel)e[mnrs]?|[aiz]u?m|zur|beim|vom"
    r"|[a-zäöüß]+(lich|ig|isch|bar|al|ell|iv)e[mnrs]?"
)
# Forms that `verify` derives itself.
ENDINGS = {"en": ("s", "es", "ed", "ing", "ly"), "de": ("e", "en", "er", "es", "em", "n", "s")}


def main(language: str, folders: list[str]) -> None:
    ordinary: Counter[str] = Counter()
    named: Counter[str] = Counter()
    for path in sorted(path for folder in folders for path in Path(folder).rglob("*.md")):
        previous = "."
        for word in WORD.findall(NOT_PROSE.sub(" ", path.read_text(errors="replace"))):
            is_noun = language == "de" and word.istitle() and BEFORE_NOUN.fullmatch(previous.lower())
            if word.islower() or is_noun:
                ordinary[word.lower()] += 1
            elif previous.isalpha():
                named[word.lower()] += 1
            previous = word
    ratio = 5 if language == "de" else 2
    words = {it for it, count in ordinary.items() if 2 <= len(it) <= 16 and count * ratio >= named[it]}
    for word in sorted(words):
        stems = (word.removesuffix(it) for it in ENDINGS[language] if word.endswith(it))
        if not any(len(stem) >= 4 and stem in words for stem in stems):
            print(word)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
