"""The errors that users meet, and the exit status that each ends a command with."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from enum import IntEnum


class InputError(ValueError):
    """Bad input. The message says what arrived, what is allowed and what to do."""


class Cancelled(Exception):
    """The user stopped a running analysis. Finished analyses are kept."""


def unknown(kind: str, given: object, allowed: Iterable[object]) -> InputError:
    """The error for a name that is not among `allowed`, with the nearest one suggested."""
    names = [str(name) for name in allowed]
    nearest = get_close_matches(str(given), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    listed = ", ".join(names[:30]) + (f" and {len(names) - 30} more" if len(names) > 30 else "")
    return InputError(f"Unknown {kind} {given!r}.{hint} Choose from: {listed}.")


class NotApplicable(InputError):
    """An analysis cannot apply to this kind of data. The message says why."""


def _is_interrupt(error: BaseException | None) -> bool:
    """An interrupt inside compiled code arrives beneath one SystemError or several."""
    while isinstance(error, SystemError):
        error = error.__cause__
    return isinstance(error, KeyboardInterrupt)


@contextmanager
def plain_interrupts() -> Iterator[None]:
    try:
        yield
    except SystemError as error:
        if _is_interrupt(error):
            raise KeyboardInterrupt from None
        raise


class Status(IntEnum):
    """The exit status. A batch ends with the highest of its reports'."""

    DONE = 0
    CHECK_FAILED = 1
    BAD_INPUT = 2
    ERROR = 3
    STOPPED = 130

    @classmethod
    def of(cls, error: BaseException) -> Status:
        if isinstance(error, Cancelled) or _is_interrupt(error) or _is_interrupt(error.__cause__):
            return cls.STOPPED
        return cls.BAD_INPUT if isinstance(error, InputError | OSError) else cls.ERROR
