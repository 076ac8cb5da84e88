#!/usr/bin/env python3
"""Writes the English word lists in src/language/dictionary from SCOWL.

usage: make-dictionary.py FOLDER

FOLDER has SCOWL's lists in UTF-8. Debian's `scowl` 2020.12.07 puts them in /usr/share/dict/scowl.
"""

from __future__ import annotations

import sys
import textwrap
from pathlib import Path

# SCOWL's sizes: the larger, the rarer the word.
COMMON, RARE, NAMES = 20, 50, 60


def read(folder: Path, kind: str, size: int) -> set[str]:
    paths = (path for it in ("english", "american", "british") for path in folder.glob(f"{it}-{kind}.*"))
    texts = (path.read_text(encoding="utf-8") for path in paths if int(path.suffix[1:]) <= size)
    return {word.lower() for text in texts for word in text.split() if word.isalpha() and len(word) > 1}


def main(folder: Path) -> None:
    common = read(folder, "words", COMMON)
    # With a capital, a rare word that is also a name is more often the name: "Cooper", "Heather".
    names = read(folder, "upper", NAMES) | read(folder, "proper-names", NAMES)
    rare = read(folder, "words", RARE) - common - names
    target = Path(__file__).parent.parent / "src/language/dictionary"
    for name, words in (("english.txt", common), ("english_rare.txt", rare)):
        (target / name).write_text(textwrap.fill(" ".join(sorted(words)), 120) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
