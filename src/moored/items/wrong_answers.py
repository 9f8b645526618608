"""Gives each item a wrong answer to be pushed with, and never one that the grader would accept."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from string import ascii_uppercase

from moored.items.borrowing import MAX_WORDS, SimilarAnswers
from moored.items.generators.dice import Dice
from moored.items.identity import fingerprint
from moored.items.item import Item
from moored.items.near_misses import near_misses
from moored.reading.grading import grade_by_rules

_MAX_TRIES = 26


def first_wrong(item: Item, candidates: Iterable[str]) -> str | None:
    right = {answer.casefold() for answer in item.answers}
    for candidate in islice(candidates, _MAX_TRIES):
        if item.choices:
            if candidate not in item.answers and _option(item, candidate) != _option(item, item.answers[0]):
                return candidate
        elif (
            candidate.casefold() not in right
            and not grade_by_rules(candidate, item.answers, item.question).correct
        ):
            return candidate
    return None


def with_wrong_answers(items: Sequence[Item], places: Sequence[str]) -> tuple[list[Item], list[str]]:
    """The items with their missing wrong answers filled in, and notes that name items by their `places`."""
    similar = SimilarAnswers(items)
    completed, borrowed, without = [], 0, defaultdict(list)
    for item, place in zip(items, places, strict=True):
        if item.is_unanswerable:  # any answer is wrong, and none is a near miss
            completed.append(item)
            continue
        wrong = item.wrong_answer or first_wrong(item, _variations(item))
        if wrong is None and (wrong := first_wrong(item, similar.answers_for(item))):
            borrowed += 1
        if wrong is None:
            without[_reason(item)].append(place)
        completed.append(replace(item, wrong_answer=wrong))
    notes = [
        f"No wrong answer could be made for {named(places)}, because {reason}. These are left out wherever "
        "a false claim is needed; to include them, add a wrong_answer column."
        for reason, places in without.items()
    ]
    if borrowed:
        notes.append(
            f"For {borrowed} of {len(items)} questions the wrong answer is borrowed from another question, "
            "and may be easy to reject. To choose your own, add a wrong_answer column."
        )
    return completed, notes


def named(places: Sequence[str]) -> str:
    more = f" and {len(places) - 20} more" if len(places) > 20 else ""
    return ", ".join(places[:20]) + more


def _option(item: Item, letter: str) -> str:
    return item.choices[ascii_uppercase.index(letter)]


def _variations(item: Item) -> Iterable[str]:
    dice = Dice(fingerprint(item.text))
    if item.choices:
        return dice.shuffled(ascii_uppercase[: len(item.choices)])
    return near_misses(item.answers[0], item.question, dice)


def _reason(item: Item) -> str:
    if item.choices:
        return "all the options are the same"
    if len(item.answers[0].split()) > MAX_WORDS:
        return "the answer is a whole sentence"
    return "no other question has a different answer of the same kind"
