"""Numbered pages of a long list. A number tells only how much of it the reader may see."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Page:
    number: int  # from 1
    last: int
    size: int

    @classmethod
    def of(cls, total: int, size: int, asked: int = 1) -> "Page":
        """Return the page that was asked for, or the nearest, since a list may have shrunk."""
        last = max((total + size - 1) // size, 1)
        return cls(min(max(asked, 1), last), last, size)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.size)
