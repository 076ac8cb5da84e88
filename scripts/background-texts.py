#!/usr/bin/env python3
"""Turns corpora of NLTK's data into folders of plain text, for `derive_background`.

usage: background-texts.py NLTK_CORPORA OUTPUT
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

MASC_GENRES = {
    "blog": "blogs",
    "essays": "essays",
    "non-fiction": "essays",
    "govt-docs": "essays",
    "travel-guides": "essays",
    "ficlets": "fiction",
    "fiction": "fiction",
    "journal": "news",
    "newspaper": "news",
    "letters": "letters",
    "technical": "papers",
}


def untokenized(line: str) -> str:
    line = line.replace("`` ", '"').replace(" ''", '"').replace("( ", "(").replace("$ ", "$")
    line = line.replace("“ ", "“").replace(" ”", "”").replace(" ’ ", "’").replace(" n’t", "n’t")
    line = re.sub(r'" ([^"]*?) "', r'"\1"', line)
    return re.sub(r" ([.,;:?!)%]|n't\b|['’](?:s|re|ve|ll|d|m)\b)", r"\1", line)


def write(path: Path, sentences: list[str]) -> None:
    """The corpora hold a sentence a line, so paragraphs of one to five sentences are made up."""
    paragraphs = []
    while sentences:
        size = 1 + len(sentences[0]) % 5
        paragraphs.append(" ".join(sentences[:size]))
        sentences = sentences[size:]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")


def main(corpora: Path, output: Path) -> None:
    for entry in (corpora / "masc_tagged/categories.txt").read_text().splitlines():
        name, category = entry.rsplit(" ", 1)
        source = corpora / "masc_tagged" / name
        if category in MASC_GENRES and source.exists():
            lines = source.read_text(encoding="utf-8", errors="ignore").splitlines()
            plain = [" ".join(token.rsplit("_", 1)[0] for token in line.split()) for line in lines]
            write(output / MASC_GENRES[category] / source.name, [untokenized(it) for it in plain if it])
    for source in (corpora / "europarl_raw/german").glob("*.de"):
        text = source.read_text(encoding="utf-8").replace("daß", "dass").replace("muß", "muss")
        write(output / "reden" / f"{source.stem}.txt", list(map(untokenized, text.splitlines()[:400])))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
