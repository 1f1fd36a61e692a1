"""Failures, each with Slurm's code."""

from ._native import lib
from ._values import text_of


class Error(Exception):
    """`code` is an ESLURM_* or errno value, and `text` says more exactly what went wrong."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(code, text)
        self.code = code
        self.text = text

    def __str__(self) -> str:
        return self.text


class NoSuchJobError(Error):
    """The id is malformed, or no such job is listed."""


class AccessDeniedError(Error):
    """The caller may not do that."""


class UnreachableError(Error):
    """No controller answered."""


_CLASSES: dict[int, type[Error]] = {
    lib.ESLURM_INVALID_JOB_ID: NoSuchJobError,
    lib.ESLURM_ACCESS_DENIED: AccessDeniedError,
    lib.ESLURM_USER_ID_MISSING: AccessDeniedError,
    lib.SLURMCTLD_COMMUNICATIONS_CONNECTION_ERROR: UnreachableError,
}


def error_of(code: int, text: str) -> Error:
    return _CLASSES.get(code, Error)(code, text)


def last_error() -> Error:
    error = lib.spur_last_error()
    return error_of(error.code, text_of(error.text) or "")


def check(status: int) -> None:
    if status != 0:
        raise last_error()
