"""Errors that end a command with one message and an exit status, never a traceback."""

import re


class Failure(Exception):
    """An error that means the work could not be done."""

    status = 1

    def __str__(self) -> str:
        return "\n".join(map(printable, super().__str__().split("\n")))


class BadInput(Failure):
    """An error in the user's argument or file."""

    status = 2


def printable(text: str) -> str:
    """Escape control characters, so that text from a file cannot control the terminal."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
    return re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)
