"""The errors that spatialkg raises on purpose."""

__all__ = ["DocumentError", "InputError", "LimitError", "MissingExtraError", "SpatialKGError", "StoreError"]


class SpatialKGError(Exception):
    """The root of every error that a user can act on."""


class InputError(SpatialKGError):
    """Input that cannot be read, with its file and line where they are known.

    >>> str(InputError("no 'text' key", "news.jsonl", 3))
    "news.jsonl:3: no 'text' key"
    """

    def __init__(self, cause: str, source: object = None, line: int | None = None) -> None:
        self.cause = cause
        self.source = None if source is None else str(source)
        self.line = line
        super().__init__(cause, self.source, line)

    def __str__(self) -> str:
        if self.source is None:
            return self.cause if self.line is None else f"line {self.line}: {self.cause}"
        where = self.source if self.line is None else f"{self.source}:{self.line}"
        return f"{where}: {self.cause}"


class LimitError(InputError):
    """Input, or an answer, past a stated limit."""


class DocumentError(InputError):
    """A fault in spatialkg that one document brought out, and that must cost no other."""

    def __init__(self, fault: Exception | str, source: object = None, line: int | None = None) -> None:
        cause = fault if isinstance(fault, str) else f"spatialkg failed on it: {fault!r:.200}"
        super().__init__(cause, source, line)


class StoreError(SpatialKGError):
    """A store that cannot be opened or written."""


class MissingExtraError(SpatialKGError):
    """A feature whose optional dependencies are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(feature, extra)

    def __str__(self) -> str:
        feature, extra = self.args
        return f"{feature} needs the extra '{extra}': in spatialkg's folder, run pip install '.[{extra}]'"
