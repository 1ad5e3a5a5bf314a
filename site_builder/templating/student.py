"""Student's distribution with its answers kept between builds, so that an unchanged page needs no SciPy."""

from itertools import count

from site_builder.data.statistics import Student
from site_builder.sources.memo import Memo


class MemoizedStudent(Student):
    """The answers go into numbered slots of the page, so that edits leave no old ones behind."""

    def __init__(self, memo: Memo, page: str) -> None:
        self._memo, self._slots = memo, (f"student {page} {number}" for number in count())
        self._critical_values: dict[float, float] = {}

    def critical_value(self, freedom: float) -> float:
        if freedom not in self._critical_values:
            value = self._memo.get(next(self._slots), [freedom], lambda: Student().critical_value(freedom))
            self._critical_values[freedom] = value
        return self._critical_values[freedom]

    def p_value(self, t: float, freedom: float) -> float:
        return self._memo.get(next(self._slots), [t, freedom], lambda: Student().p_value(t, freedom))
