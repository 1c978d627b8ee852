"""Positions in the WAL, and where timelines part."""

import re


def parse_position(text: str) -> int:
    high, low = text.split("/")
    return int(high, 16) << 32 | int(low, 16)


def parse_forks(history_file: str) -> dict[int, int]:
    """Return the position at which a timeline's past leaves each earlier one."""
    lines = re.findall(r"^\s*(\d+)\s+([0-9A-Fa-f]+/[0-9A-Fa-f]+)", history_file, re.MULTILINE)
    return {int(parent): parse_position(position) for parent, position in lines}
