"""Limits that users meet, kept where the magics can read them without loading the recorder."""

DEFAULT_STEPS = 100_000
MOST_STEPS = 1_000_000
MOST_CHARACTERS = 500_000


def check_source(source: str) -> None:
    if not isinstance(source, str):
        raise TypeError(f"the source must be a str, not {type(source).__name__}")
    if len(source) > MOST_CHARACTERS:
        raise ValueError(
            f"the source has {len(source):,} characters, and the limit is {MOST_CHARACTERS:,}"
        )
