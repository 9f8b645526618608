"""The verdict of a comparison."""

from enum import StrEnum


class Standing(StrEnum):
    """Of b, against a."""

    BETTER = "better"
    WORSE = "worse"
    MIXED = "mixed"
    UNCLEAR = "no clear difference"
    TOO_LITTLE_DATA = "too little data"
