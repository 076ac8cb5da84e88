#!/usr/bin/env python3
"""Measures voicegate's accuracy on texts that you name, and prints each result as a table.

docs/measurements.md says which public texts its figures come from, and how to lay them out.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

Record = dict[str, Any]
Row = Sequence[object]

SAMPLES_A_PROFILE = 8
TEXTS_A_STRANGER = 3
# Tune on the first part, and keep the other aside.
PARTS = ("all", "two thirds", "every third")


@dataclass
class Voicegate:
    """The program, run in an empty folder with nobody's settings."""

    program: str
    home: Path

    def ask(self, *arguments: str | Path) -> Record:
        command = [self.program, *map(str, arguments), "--format", "json"]
        done = subprocess.run(
            command,
            cwd=self.home,
            env={"HOME": str(self.home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=False,
        )
        if done.returncode not in (0, 1):
            sys.exit(f"voicegate {arguments[0]} failed: {done.stderr.decode(errors='replace')}")
        report: Record = json.loads(done.stdout)
        return report

    def check(self, files: Sequence[Path], *options: str | Path) -> list[Record]:
        """One report for each file, in their order."""
        reports = self.ask("check", *options, *files)["files"]
        by_path = {(self.home / it["path"]).resolve(): it for it in reports}
        return [by_path[file.resolve()] for file in files]

    def put(self, name: str, text: str) -> Path:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path


def markdown_in(folder: Path) -> list[Path]:
    return sorted(folder.resolve().rglob("*.md")) or sys.exit(f"{folder} holds no .md file")


def percent(hits: Iterable[bool]) -> str:
    outcomes = list(hits)
    return f"{mean(outcomes):.1%}" if outcomes else "none"


def separation(higher: Sequence[float], lower: Sequence[float]) -> float:
    """AUROC: how often a value of the first kind is above one of the second. A tie counts half."""
    return mean(0.5 if a == b else float(a > b) for a in higher for b in lower)


def tells(voicegate: Voicegate, options: argparse.Namespace) -> Iterable[Row]:
    yield "Folder", "Texts", "Words", "Tells in 1,000 words", "AUROC against the first"
    people: list[float] = []
    for folder in [options.people, *options.others]:
        files = markdown_in(folder)
        reports = voicegate.check(files, "--tier", options.tier)
        found = [sum(it["rule"].startswith("tell/") for it in file["findings"]) for file in reports]
        words = [max(1, len(file.read_bytes().split())) for file in files]
        rates = [count / length for count, length in zip(found, words, strict=True)]
        against = f"{separation(rates, people):.3f}" if people else ""
        yield folder, len(files), sum(words), f"{1000 * sum(found) / sum(words):.2f}", against
        people = people or rates


def voice(voicegate: Voicegate, options: argparse.Namespace) -> Iterable[Row]:
    writers = [markdown_in(it) for it in sorted(options.writers.iterdir()) if it.is_dir()]
    if options.reverse:
        writers = [texts[::-1] for texts in writers]
    results: list[tuple[str, list[Record], list[Record]]] = []
    for number, texts in enumerate(writers):
        samples, own = texts[:SAMPLES_A_PROFILE], texts[SAMPLES_A_PROFILE:]
        others = [file for it in writers if it is not texts for file in it[-TEXTS_A_STRANGER:]]
        if not own or not others:
            continue
        profile = voicegate.home / f"profile-{number}"
        voicegate.ask("profile", "build", "--profile", profile, *samples)
        reports = voicegate.check(own + others, "--profile", profile)
        matches = [it["voice_match"] or {"score": 0.5, "verdict": "unsure"} for it in reports]
        part = "every third" if number % 3 == 2 else "two thirds"
        results.append((part, matches[: len(own)], matches[len(own) :]))
    if not results:
        sys.exit(f"{options.writers} needs two writers, one with over {SAMPLES_A_PROFILE} texts")

    yield "Writers", "Profiles", "AUROC", "Own unlike", "Others unlike", "Own like", "Others like"
    for part in PARTS:
        chosen = [it[1:] for it in results if part in ("all", it[0])]
        if not chosen:
            continue
        ranking = mean(
            separation(*([it["score"] for it in side] for side in pair)) for pair in chosen
        )
        shares = [
            percent(it["verdict"] == verdict for pair in chosen for it in pair[side])
            for verdict in ("unlike", "like")
            for side in (0, 1)
        ]
        yield part, len(chosen), f"{ranking:.3f}", *shares


def verify(voicegate: Voicegate, options: argparse.Namespace) -> Iterable[Row]:
    groups: dict[str, list[tuple[bool, str]]] = {part: [] for part in PARTS}
    flags = ["--semantic"] if options.model else []
    if options.model:
        folder = json.dumps(str(options.model.resolve()), ensure_ascii=False)
        voicegate.put(".config/voicegate/config.toml", f"meaning_model = {folder}\n")
    for file in options.pairs:
        for pair in map(json.loads, file.read_bytes().splitlines()):
            versions = [voicegate.put(f"{it}.md", pair[it] + "\n") for it in ("before", "after")]
            report = voicegate.ask("verify", *flags, *versions)
            outcome = pair["label"] == "kept", report["status"]
            part = "two thirds" if zlib.crc32(pair["id"].encode()) % 3 else "every third"
            for group in ("all", part, file.stem):
                groups.setdefault(group, []).append(outcome)

    yield "Pairs", "Honest", "PASS", "REVIEW", "FAIL", "Changed", "Caught"
    for group, outcomes in groups.items():
        honest = [status for is_kept, status in outcomes if is_kept]
        changed = [status for is_kept, status in outcomes if not is_kept]
        shares = [percent(it == status for it in honest) for status in ("PASS", "REVIEW", "FAIL")]
        yield group, len(honest), *shares, len(changed), percent(it != "PASS" for it in changed)


def scripts(voicegate: Voicegate, options: argparse.Namespace) -> Iterable[Row]:
    labelled: list[Record] = json.loads(options.labels.read_bytes())
    texts = {it["file"]: (options.folder / it["file"]).read_bytes().decode() for it in labelled}
    yield "Measure", "Of", "Share"
    for title, is_script in ("Scripts recognised", True), ("Others taken for scripts", False):
        names = [it["file"] for it in labelled if it["script"] == is_script]
        reports = voicegate.check([voicegate.put(it, texts[it]) for it in names]) if names else []
        yield title, len(names), percent(it["kind"] == "script" for it in reports)

    noticed = ("gate1/", "audit/unread-text")
    for title, label, word, rules in (
        ("Speech checked", "speech", "revolutionary", "gate1/"),
        ("Speech checked or warned of", "speech", "revolutionary", noticed),
        ("Scaffolding checked", "scaffolding", "revolutionary", "gate1/"),
        ("Scaffolding checked or warned of", "scaffolding", "revolutionary", noticed),
        ("Close found", "close", "preorder", "gate4/"),
        ("Notes taken for the close", "after_close", "preorder", "gate4/"),
    ):
        copies: list[Path] = []
        spots: list[tuple[int, int]] = []
        for entry in labelled:
            places = entry[label] or []
            for line, column in [places] if places and isinstance(places[0], int) else places:
                lines = texts[entry["file"]].split("\n")
                old = lines[line - 1]
                lines[line - 1] = old[: column - 1] + word + " " + old[column - 1 :]
                copies.append(
                    voicegate.put(f"{label}/{len(copies)}/{entry['file']}", "\n".join(lines))
                )
                spots.append((line, column))
        reports = voicegate.check(copies, "--as", "script") if copies else []
        caught = (
            is_flagged(report, rules, spot) for report, spot in zip(reports, spots, strict=True)
        )
        yield title, len(copies), percent(caught)


def quotes(voicegate: Voicegate, options: argparse.Namespace) -> Iterable[Row]:
    labelled: list[Record] = json.loads(options.labels.read_bytes())
    shutil.copytree(options.library, voicegate.home / "library", copy_function=shutil.copyfile)
    voicegate.put("voicegate.toml", 'library = ["library"]\n')
    drafts = []
    for number, entry in enumerate(labelled):
        front = json.dumps({"text_excerpt": entry["excerpt"]}, ensure_ascii=False)
        text = f"---\npillar_primary: 1\nsources: [{front}]\n---\n\n> {entry['excerpt']}\n"
        drafts.append(voicegate.put(f"{number}.md", text))
    rules = [{it["rule"] for it in report["findings"]} for report in voicegate.check(drafts)]
    misquoted, missing = "gate2/misquoted-source", "gate2/not-in-source"
    yield "Quotations", "Count", "Passed", "Shown with the true words", "Not found"
    for label in "faithful", "altered", "invented":
        found = [it for it, entry in zip(rules, labelled, strict=True) if entry["label"] == label]
        yield (
            label,
            len(found),
            percent(it.isdisjoint({misquoted, missing}) for it in found),
            percent(misquoted in it for it in found),
            percent(missing in it for it in found),
        )


def is_flagged(report: Record, rules: str | tuple[str, ...], spot: tuple[int, int]) -> bool:
    for finding in report["findings"]:
        start, end = finding["start"], finding["end"]
        is_there = (start["line"], start["column"]) <= spot < (end["line"], end["column"])
        if is_there and finding["rule"].startswith(rules):
            return True
    return False


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voicegate", default="voicegate", help="the program to measure")
    commands = parser.add_subparsers(required=True)

    def command(
        measure: Callable[[Voicegate, argparse.Namespace], Iterable[Row]], what: str
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(measure.__name__, help=what, description=what)
        added.set_defaults(measure=measure)
        return added

    added = command(tells, "how many tells people's texts get, and how many other texts get")
    added.add_argument("people", type=Path, help="a folder of markdown that people wrote")
    added.add_argument("others", type=Path, nargs="*", help="folders to compare with it")
    added.add_argument("--tier", default="strict")

    added = command(voice, "how well a profile from a writer's first eight texts knows the rest")
    added.add_argument("writers", type=Path, help="a folder with a folder of markdown for each")
    added.add_argument("--reverse", action="store_true", help="build from the last eight instead")

    added = command(verify, "how honest edits and changes of meaning fare")
    added.add_argument(
        "pairs",
        type=Path,
        nargs="+",
        help='JSON lines with id, before, after and label ("kept" or not)',
    )
    added.add_argument("--model", type=Path, help="the meaning model's folder, to use it too")

    added = command(scripts, "how scripts are read, by planting a flagged word at labelled places")
    added.add_argument(
        "labels",
        type=Path,
        help="a JSON list with file, script (true or false), and the [line, column] places of "
        "speech and scaffolding (lists), close and after_close (one each, or null)",
    )
    added.add_argument("folder", type=Path, help="where the files are")

    added = command(quotes, "how labelled quotations fare against a library")
    added.add_argument(
        "labels",
        type=Path,
        help='a JSON list with excerpt and label ("faithful", "altered" or "invented")',
    )
    added.add_argument("library", type=Path, help="a folder of sources")
    return parser.parse_args()


def main() -> None:
    options = arguments()
    program = shutil.which(options.voicegate) or sys.exit(f"cannot run {options.voicegate}")
    with tempfile.TemporaryDirectory() as home:
        try:
            header, *rows = options.measure(
                Voicegate(str(Path(program).resolve()), Path(home)), options
            )
        except (OSError, ValueError, KeyError) as error:
            sys.exit(f"cannot read the input: {error!r}")
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
