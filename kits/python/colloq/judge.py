"""The calls of a one-file judge: draw a secret, talk to the solution, and give a verdict.

It needs Python 3.9 and only the standard library, because it is exported with its judge.
The calls that a judge uses come first, and the private parts follow. The C++ kit,
`colloq.h`, has the same calls and gives the same names to the same private parts.

`_main` runs the judge's code, in one of these modes:

    draw    colloq chooses the value of each draw. The run stops at the first read, which
            gives a case file without any solution.
    draws   As "draw", for one case after another.
    rivals  As "draws", but the judge goes on, and reads from a recorded dialogue.
    check   The draws come from a case file, and the run stops at the first read.
    trace   As "check", and colloq is told the bounds and the values of each draw. It then
            checks what the kit does not, such as that a tree has no cycle.
    play    The draws come from a case file, and the judge then talks to the solution.
    count   As "play", but the solution may spend far more than its budget.

A case ends with one of these results: a verdict (AC, WA, PE, QLE or JE), "next" after
restart(), "discard" after a failed assume(), "misfit" if the case file does not fit the
judge's draws, or "differs" if the judge does not reply as in the recorded dialogue.

Each pass of a run-twice problem is a new run. It first replays the earlier passes on the
tokens that they recorded in the case file, which brings the judge back to where it called
restart().
"""

from __future__ import annotations

import _thread
import builtins
import os
import sys
import time
from binascii import crc32
from operator import index

# Importing `typing` would take longer than a tiny case.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from fractions import Fraction
    from types import CodeType, FrameType
    from typing import Any, NoReturn, TypeVar, Union

    T = TypeVar("T")
    Call = TypeVar("Call", bound=Callable[..., object])
    Price = Union[int, float, Fraction]

__all__ = [
    "acyclic_graph",
    "answer",
    "answer_any_order",
    "as_int",
    "assume",
    "choice",
    "close_input",
    "connected_graph",
    "count_query",
    "distances_from",
    "distinct_integers",
    "distinct_points",
    "draw_tests",
    "each_test",
    "expect",
    "integer",
    "integers",
    "letter_grid",
    "neighbours_of",
    "permutation",
    "pick",
    "pick_from",
    "query",
    "read",
    "read_distinct",
    "read_int",
    "read_ints",
    "read_line",
    "read_one_of",
    "read_real",
    "read_word",
    "real",
    "refusal",
    "reject",
    "restart",
    "reveal",
    "say",
    "say_lines",
    "score",
    "simple_graph",
    "size",
    "spend",
    "subtask",
    "tests",
    "tree",
    "word",
]


def _guarded(call: Call) -> Call:
    """Wraps a call of the kit, so that wrong arguments end the judge with JE.

    If the exception went on to the judge, the judge's own `except` could hide it.
    """

    def guarded(*arguments: object, **options: object) -> object:
        try:
            return call(*arguments, **options)
        except Exception as error:  # noqa: BLE001
            _fail_with_exception(error)

    # This does the work of `functools.wraps`, which is slow to import.
    guarded.__name__ = guarded.__qualname__ = call.__name__
    guarded.__doc__ = call.__doc__
    guarded.__dict__["__wrapped__"] = call
    return guarded  # type: ignore[return-value]


# ---- Drawing the secret ----


@_guarded
def subtask(*subtasks: tuple[int, T]) -> T:
    """Chooses the case's subtask from pairs of points and a value, and returns its value."""
    _require(not _run.has_drawn, _LATE_SUBTASK)
    _require(_run.score is None, "score() comes before subtask()")
    are_pairs = all(isinstance(pair, tuple) and len(pair) == 2 for pair in subtasks)
    _require(bool(subtasks) and are_pairs, "subtask() needs pairs (points, value)")
    points = [pair[0] for pair in subtasks]
    are_legal = all(type(part) is int and 1 <= part <= _MOST_POINTS for part in points)
    _require(are_legal, f"points must be whole numbers from 1 to {_MOST_POINTS}")
    (token,) = _draw_tokens("subtask", _to_text(points), 1)
    number = _parse_int(token.encode())
    if number is None or not 1 <= number <= len(points):
        _reject_case_file(f"`{_shorten(token)}` is no subtask from 1 to {len(points)}")
    if _run.wanted_subtask not in (0, number):
        _reject_case_file(f"the subtask is {number}, and not {_run.wanted_subtask}")
    _run.subtask = number, points[number - 1], len(points)
    return subtasks[number - 1][1]


@_guarded
def size(lo: int, hi: int) -> int:
    """Draws an integer that says how large the case is."""
    (value,) = _draw_integers("size", 1, lo, hi)
    _run.size = value if _run.size is None else max(_run.size, value)
    return value


@_guarded
def integer(lo: int, hi: int) -> int:
    """Draws an integer from lo to hi."""
    return _draw_integers("integer", 1, lo, hi)[0]


@_guarded
def integers(n: int, lo: int, hi: int) -> list[int]:
    """Draws n integers from lo to hi."""
    return _draw_integers("integers", n, lo, hi)


@_guarded
def real(lo: float, hi: float) -> float:
    """Draws a number from lo to hi."""
    lo, hi = float(lo), float(hi)
    _require(-1e18 <= lo <= hi <= 1e18, f"real({lo}, {hi}) has no value to draw")
    (token,) = _draw_tokens("real", f"{lo!r} {hi!r}", 1)
    value = _parse_real(token)
    if value is None or not lo <= value <= hi:
        _reject_case_file(
            f"`{_shorten(token)}` is no number from {_to_text(lo)} to {_to_text(hi)}"
        )
    _trace_draw(f"real {lo!r} {hi!r}", [token])
    return value


@_guarded
def permutation(n: int) -> list[int]:
    """Draws an order of 1 to n."""
    return _draw_integers("permutation", n, 1, n)


@_guarded
def distinct_integers(n: int, lo: int, hi: int) -> list[int]:
    """Draws n different integers from lo to hi."""
    return _draw_integers("distinct_integers", n, lo, hi)


@_guarded
def distinct_points(n: int, lo: int, hi: int) -> list[tuple[int, int]]:
    """Draws n different pairs of integers from lo to hi."""
    return _draw_pairs("distinct_points", n, lo, hi)


@_guarded
def tree(n: int) -> list[tuple[int, int]]:
    """Draws the n - 1 edges of a tree on 1 to n."""
    _require(index(n) >= 1, f"tree({n}) has no vertex")
    return _draw_pairs("tree", n - 1, 1, n)


@_guarded
def simple_graph(n: int, m: int) -> list[tuple[int, int]]:
    """Draws m undirected edges on 1 to n, with no loop and no repeated edge."""
    return _draw_pairs("simple_graph", m, 1, n)


@_guarded
def connected_graph(n: int, m: int) -> list[tuple[int, int]]:
    """Draws the m edges of a connected simple graph on 1 to n."""
    return _draw_pairs("connected_graph", m, 1, n)


@_guarded
def acyclic_graph(n: int, m: int) -> list[tuple[int, int]]:
    """Draws m different directed edges on 1 to n that form no cycle."""
    return _draw_pairs("acyclic_graph", m, 1, n)


@_guarded
def word(n: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
    """Draws a string of n of these letters."""
    return _draw_words("word", 1, n, alphabet)[0]


@_guarded
def letter_grid(
    rows: int, columns: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz"
) -> list[str]:
    """Draws a string of these letters for each row."""
    return _draw_words("letter_grid", rows, columns, alphabet)


@_guarded
def choice(items: Iterable[T]) -> T:
    """Draws one of the items."""
    listed = list(items)
    _require(bool(listed), "choice() has no item to draw")
    labels = _choice_labels(listed)
    if _run.asks_for_draws:
        chosen = int(_draw_tokens("choice", f"1 0 {len(listed) - 1}", 1)[0])
        _send_label(labels[chosen])
        return listed[chosen]
    text = " ".join(_draw_tokens("choice", "", _length_of_next_label(labels)))
    if text not in labels:
        _reject_case_file(
            f"`{_shorten(text)}` is none of {_shorten(', '.join(labels))}"
        )
    _trace_draw(f"choice 1 0 {len(listed) - 1}", [labels.index(text)])
    return listed[labels.index(text)]


@_guarded
def assume(condition: object) -> None:
    """Discards a case that the statement rules out."""
    mistake = "assume() must come before the first read or pick()"
    _require(not _run.are_draws_over, mistake)
    if condition:
        return
    if not _run.asks_for_draws:
        _reject_case_file(
            f"the assume() in line {_judge_line()} of the judge rules this case out"
        )
    # Within tests(), colloq may have only this test drawn again, and keep the earlier ones.
    if _run.test_number and _ask_colloq("discard") == ["again"]:
        raise _DrawAgain
    _finish("discard", "")


@_guarded
def reveal(name: str, value: object) -> None:
    """Adds a value to the secret that a failure shows, or replaces the one of that name."""
    shown = " ".join(_split(name)), _summarize(value)
    _run.revealed[_run.test_number, shown[0]] = "\t".join(shown)


# ---- Choosing during play ----


@_guarded
def pick(lo: int, hi: int) -> int:
    """Chooses an integer from lo to hi during play. No draw may follow it in the same test."""
    return _pick(index(lo), index(hi))


@_guarded
def pick_from(items: Iterable[T]) -> T:
    """Chooses one of the items during play."""
    listed = list(items)
    _require(bool(listed), "pick_from() has no item to pick")
    return listed[_pick(0, len(listed) - 1)]


# ---- Talking to the solution ----


@_guarded
def say(*values: object) -> None:
    """Sends one line, with lists flattened."""
    _require(not _run.is_input_closed, "say() comes after close_input()")
    if _run.has_solution:
        _run.send_line(_encode(" ".join(filter(None, map(_to_text, values))) + "\n"))


@_guarded
def say_lines(items: Iterable[object]) -> None:
    """Sends each item as a line of its own."""
    for item in items:
        say(item)


@_guarded
def close_input() -> None:
    """Ends the solution's input, for a solution that reads all of it before it writes."""
    if _run.has_solution:
        _run.close_input()


@_guarded
def read() -> str:
    """Reads a token."""
    return _decode(_read_token("another token"))


@_guarded
def read_line() -> list[str]:
    """Reads the next token, and all others that follow it on its line."""
    tokens = [_read_token("another line")]
    while _run.has_token_on_line():
        tokens.append(_read_token(""))
    return list(map(_decode, tokens))


@_guarded
def read_one_of(*words: T) -> T:
    """Reads a token, and returns the one of the words that it is."""
    texts = tuple(map(_to_text, words))
    are_tokens = bool(texts) and all(map(_is_token, texts))
    _require(are_tokens, "read_one_of() needs words of one token each")
    token = _read_token("another token")
    if _decode(token) not in texts:
        _reject_mark(token, texts, None)
    return words[texts.index(_decode(token))]


@_guarded
def read_word(n: int, alphabet: str = "abcdefghijklmnopqrstuvwxyz") -> str:
    """Reads a token that consists of n of these letters."""
    _require(index(n) >= 1, f"read_word() cannot read {n} letters")
    token = _read_token("a word")
    text = _decode(token)
    if len(text) != n or not set(text) <= set(alphabet):
        _reject_token(token, _describe_word(n, alphabet), is_malformed=True)
    return text


@_guarded
def as_int(token: str, lo: int | None = None, hi: int | None = None) -> int:
    """Checks a token that has been read already, as read_int() would have."""
    return _checked_int(_encode(token), lo, hi)


@_guarded
def read_int(lo: int | None = None, hi: int | None = None) -> int:
    """Reads an integer from lo to hi. A missing bound is that of 64 bits."""
    return _checked_int(_read_token("an integer"), lo, hi)


@_guarded
def read_ints(n: int, lo: int | None = None, hi: int | None = None) -> list[int]:
    """Reads n integers from lo to hi."""
    _require(index(n) >= 0, f"read_ints() cannot read {n} values")
    _run.begin_read()
    return [_read_int(lo, hi) for _ in range(n)]


@_guarded
def read_distinct(n: int, lo: int | None = None, hi: int | None = None) -> list[int]:
    """Reads n different integers from lo to hi."""
    _require(index(n) >= 0, f"read_distinct() cannot read {n} values")
    _run.begin_read()
    # A dictionary keeps the order of its keys.
    values: dict[int, None] = {}
    while len(values) < n:
        value = _read_int(lo, hi)
        if value in values:
            _finish(
                "WA", f"the solution sent {value} twice; expected {n} different values"
            )
        values[value] = None
    return list(values)


@_guarded
def read_real(lo: float = float("-inf"), hi: float = float("inf")) -> float:
    """Reads a decimal number from lo to hi."""
    _require(not _is_nan(lo) and not _is_nan(hi), "a bound of read_real() is NaN")
    token = _read_token("a number")
    value = _parse_real(token.decode(errors="replace"))
    if value is None:
        _reject_token(token, "a number", is_malformed=True)
    if not lo <= value <= hi:
        _reject_token(
            token, f"a number from {_to_text(lo)} to {_to_text(hi)}", is_malformed=False
        )
    return value


@_guarded
def query(*marks: str, limit: int | None = None, end: str | None = "!") -> str:
    """Reads the mark that starts a query, counts the query, and returns the mark.

    The end mark is not counted, and gives "". Without marks, any token but the end mark starts
    a query, and is left for the next read.
    """
    # A judge repeats the same call in a loop, so only new arguments are checked.
    if marks != _run.marks or end != _run.end_mark or limit != _run.query_limit:
        _check_query_arguments(marks, limit, end)
        _run.marks = marks
        _run.end_mark = end
        _run.query_limit = limit
    token = _read_token("a query or the answer")
    text = _decode(token)
    if text == end:
        _run.has_answered = True
        return ""
    if marks and text not in marks:
        _reject_mark(token, marks, end)
    _count_query(limit)
    if not marks:
        # Put the token back for the next read. This comes after the limit check, so that
        # the dialogue that colloq shows for QLE includes the token.
        _run.position -= 1
    return text


@_guarded
def count_query(limit: int | None = None) -> None:
    """Counts a query without reading anything, for a protocol that has no marks."""
    _require(limit is None or not _is_nan(limit), "the limit of count_query() is NaN")
    _run.query_limit = limit
    _run.end_draws()
    _count_query(limit)


@_guarded
def spend(cost: Price, limit: Price) -> None:
    """Charges a price against a budget.

    Prices add up as they are written: seven of 0.1 fit in 0.7.
    """
    _require(not _is_nan(cost) and cost != -_INFINITY, "the price is no number")
    _require(not _is_nan(limit), "the budget is no number")
    if _run.account is None:
        _run.account = _CostAccount()
    account = _run.account
    account.charge(cost, limit)
    if account.is_over and _is_too_much(account.total(), limit):
        # Show all 17 digits only if 9 do not tell the total from the budget.
        for digits in (9, 17):
            total = f"{account.total():.{digits}g}"
            budget = f"{float(limit):.{digits}g}"
            if total != budget:
                break
        _finish("QLE", f"the cost comes to {total}, over the budget of {budget}")


# ---- Giving the verdict ----


@_guarded
def answer(*expected: object) -> None:
    """Reads a token for each expected one, and rejects at the first that differs.

    A float may be off by 1e-6, absolutely or relatively.
    """
    _require(bool(expected), "answer() needs the expected values")
    _run.begin_read()
    wanted = _expected_values(expected)
    for number, value in enumerate(wanted, 1):
        _check_answer_token(value, number, len(wanted))


@_guarded
def answer_any_order(items: Iterable[object]) -> None:
    """As answer(), but the items may come in any order.

    An item may have several values, as an edge has. If the items are sets, the values of each
    may come in any order too.
    """
    _run.begin_read()
    listed: list[Any] = list(items)
    rows = [_expected_values([item]) for item in listed]
    _require(len(set(map(len, rows))) <= 1, _UNEVEN_ITEMS)
    if any(isinstance(value, float) for row in rows for value in row):
        _require(len(rows[0]) == 1, _NESTED_REALS)
        _check_reals_in_any_order([float(row[0]) for row in rows])
    else:
        are_sets = all(isinstance(item, (set, frozenset)) for item in listed)
        if are_sets:
            _require(
                all(len(row) == len(item) for row, item in zip(rows, listed)),
                _NESTED_SETS,
            )
        _check_items_in_any_order(rows, are_sets)


@_guarded
def reject(reason: object = "", *more: object) -> NoReturn:
    """Ends the case with a wrong answer. Several values are joined by spaces."""
    is_early = _run.has_solution and not _run.has_ever_read
    _require(not is_early, "reject() comes before any read; assume() discards a case")
    _run.begin_read()
    _finish("WA", _to_text((reason, *more)))


@_guarded
def expect(condition: object, reason: object = "", *more: object) -> None:
    """Calls reject() with the reason, unless the condition holds."""
    if not condition:
        reject(reason, *more)


@_guarded
def score(x: Price) -> None:
    """Sets the score that the case gets if it is accepted. With subtasks, it is a share."""
    _require(abs(float(x)) < _INFINITY, f"score({x}) is no finite number")
    is_legal = not _run.subtask or 0 <= x <= 1
    _require(is_legal, f"with subtasks, a score is a share from 0 to 1, and not {x}")
    _require(_run.scoring != "none", "score() in a package without scores")
    _run.score = float(x)


@_guarded
def refusal(line: object) -> None:
    """Sets the line, such as -1, that goes out before any rejection."""
    _run.refusal = _to_text(line)


# ---- Several tests or passes ----


def tests(
    most: int,
    body: Callable[[int], object],
    least: int = 1,
    total_size: int | None = None,
    total_queries: int | None = None,
    header: object = "",
) -> None:
    """Draws t from `least` to `most`, says it, and calls body(t) t times, each with a fresh budget.

    A test that returns False is a wrong answer. `total_size` bounds the sum of each size()
    over all tests, and `total_queries` the sum of their queries. The values in `header`
    follow t on its line.
    """

    def play() -> None:
        result = body(count)
        # NumPy has a type of its own for truth values.
        if type(result).__name__ in ("bool", "bool_") and not result:
            reject("the judge's test returned false")

    count = _draw_test_count(least, most, total_size, total_queries)
    say(count, header)
    _run_tests(count, play)


def draw_tests(
    most: int,
    draw: Callable[[], T],
    least: int = 1,
    total_size: int | None = None,
    total_queries: int | None = None,
) -> list[T]:
    """Draws t as tests() does, but says nothing, and returns the results of t calls of draw().

    each_test() can then play them, in one pass or in several.
    """

    def draw_one() -> None:
        results.append(draw())
        _require(not _run.are_draws_over, _READ_IN_DRAW_TESTS)

    results: list[T] = []
    _run_tests(_draw_test_count(least, most, total_size, total_queries), draw_one)
    return results


@_guarded
def each_test(items: Iterable[T], *, shuffled: bool = False) -> Iterator[T]:
    """Yields each item as a test, with a fresh budget. The loop must run to its end."""

    def play() -> Iterator[T]:
        for number in numbers:
            _run.begin_test(number, len(listed))
            yield listed[number - 1]
        _run.begin_test(0, 0)
        _run.unfinished_loops -= 1

    listed = list(items)
    _require(not _run.test_number, "tests() cannot be nested")
    _run.end_draws()
    _run.unfinished_loops += 1
    numbers = list(range(1, len(listed) + 1))
    if shuffled:
        start = _Picker.scramble(_run.sum_of_draws)
        numbers.sort(key=lambda number: _Picker.scramble(start + number))
    return play()


@_guarded
def restart() -> None:
    """Waits for the solution to end. The next say() goes to a fresh process of the solution."""
    _require(_run.may_restart, "restart() in an export that has only one pass")
    _run.begin_read()
    _expect_end_of_output()
    _run.end_pass()


# ---- Working with graphs ----


@_guarded
def neighbours_of(n: int, edges: Iterable[tuple[int, int]]) -> list[list[int]]:
    """For each vertex from 0 to n, the vertices that these undirected edges join it to."""
    neighbours: list[list[int]] = [[] for _ in range(n + 1)]
    for u, v in edges:
        neighbours[u].append(v)
        neighbours[v].append(u)
    return neighbours


@_guarded
def distances_from(source: int, neighbours: Sequence[Iterable[int]]) -> list[int]:
    """For each vertex, the number of edges on a shortest path from the source, or else -1."""
    distances = [-1] * len(neighbours)
    distances[source] = 0
    reached = [source]
    # The loop also visits the vertices that it appends.
    for vertex in reached:
        for neighbour in neighbours[vertex]:
            if distances[neighbour] < 0:
                distances[neighbour] = distances[vertex] + 1
                reached.append(neighbour)
    return distances


# Everything below is private.

_LONGEST_TOKEN = 1 << 20
# In a case file, this starts the record of an earlier pass: a checksum of what the judge
# said, and then the solution's tokens, with a form feed for each line end.
_PASS_MARK = "\n#pass "
# In a case file, a line that starts with one of these ends the draws. See `_Picker`.
_PICK_MARKS = ("#seed", "#picks")
# In a case file, a last line that starts with this only tells copies of one case apart.
_COPY_MARK = "#copy "
# The report lists only this many picks.
_MOST_REPORTED_PICKS = 100_000
# colloq shows only the start of a value, so only this many characters of it are sent.
_LONGEST_SHOWN = 400
# In the mode "count", the solution may spend this many times its budget.
_COUNTING_FACTOR = 100
# These draws of integers have no rule but their bounds.
_FREE_INTEGERS = ("size", "integer", "integers", "tests")
_MOST_POINTS = 1_000_000
_LATE_SUBTASK = "call subtask() once, before tests() and before any other draw"
_READ_IN_DRAW_TESTS = "the function of draw_tests() may only draw; play in each_test()"
_UNEVEN_ITEMS = "the items of answer_any_order() must have equally many values"
_NESTED_SETS = "a set in answer_any_order() may hold only single values"
_NESTED_REALS = "answer_any_order() takes a real number only as a whole item"
_SPACES = (b" ", b"\t", b"\n", b"\v", b"\f", b"\r")
_MIN_INT64 = -(2**63)
_MAX_INT64 = 2**63 - 1
_INFINITY = float("inf")
_REJECTIONS = ("WA", "PE", "QLE")
# How many arguments an exported interactor needs in each dialect.
_INTERACTOR_ARGUMENTS = {"plain": 1, "testlib": 2, "polygon": 2, "icpc": 3}
_VALIDATORS = ("icpc-validator", "testlib-validator")
# A validator gets the number of a subtask after one of these arguments. The first is that of
# Polygon and of an exported ICPC package, and the second is task-maker's.
_SUBTASK_ARGUMENTS = ("--group", "tm_validation_file")
# Windows translates line ends in a file that is opened without this flag.
_O_BINARY = getattr(os, "O_BINARY", 0)


class _DrawsComplete(BaseException):
    """Raised at the first read of a test when there is no solution, to go on to the next test."""


class _DrawAgain(BaseException):
    """Raised when an assume() rules out the draws of a test, to start that test again."""


class _RunOver(BaseException):
    """Raised at the end of a stateless judge's case, since its process goes on to the next."""


# ---- Queries and costs ----


def _is_too_much(spent: Price, limit: Price) -> bool:
    """Whether spending that is over its limit ends the case."""
    return _run.mode != "count" or spent > _COUNTING_FACTOR * (limit + 1)


def _count_query(limit: int | None) -> None:
    run = _run
    run.queries += 1
    if limit is not None and run.queries > limit and _is_too_much(run.queries, limit):
        message = f"query {run.queries} is over the limit of {limit}"
        if run.has_answered:
            message += ", counted past an answer (only tests() starts a new count)"
        _finish("QLE", message)
    total_limit = run.total_query_limit
    if total_limit is not None:
        run.total_queries += 1
        count = run.total_queries
        if count > total_limit and _is_too_much(count, total_limit):
            message = f"query {count} of all tests is over their limit of {total_limit}"
            _finish("QLE", message)


class _CostAccount:
    """Adds up the prices of one test. The C++ kit does the same arithmetic.

    Whole prices and fractions add up exactly. A float such as 0.1 is a little off from what
    the judge's author wrote. Those prices get a compensated (Neumaier) sum, which may pass
    the budget by that error.
    """

    def __init__(self) -> None:
        self.exact_sum: Price = 0
        self.inexact_sum = 0.0
        # What rounding has dropped from `inexact_sum`.
        self.correction = 0.0
        # The sum of the absolute values of the inexact prices, which bounds their error.
        self.magnitude = 0.0
        self.budget: Price = 0
        self.is_over = False

    @staticmethod
    def parts(amount: Price) -> tuple[Price, float]:
        """Splits an amount into an exact and an inexact part, one of which is zero."""
        if not isinstance(amount, float):
            return amount, 0.0
        return (int(amount), 0.0) if amount.is_integer() else (0, float(amount))

    def charge(self, price: Price, limit: Price) -> None:
        self.add(price)
        self.budget = limit
        self.is_over = self.exceeds(limit)

    def add(self, price: Price) -> None:
        exact_price, inexact_price = self.parts(price)
        self.exact_sum += exact_price
        self.magnitude += abs(inexact_price)
        larger = self.inexact_sum
        smaller = inexact_price
        if abs(larger) < abs(smaller):
            larger, smaller = smaller, larger
        self.inexact_sum = larger + smaller
        if self.magnitude < _INFINITY:
            self.correction += larger - self.inexact_sum + smaller

    def exceeds(self, limit: Price) -> bool:
        exact_limit, inexact_limit = self.parts(limit)
        if _INFINITY in (abs(inexact_limit), self.magnitude):
            return self.total() > limit
        if not inexact_limit and not self.magnitude:
            return self.exact_sum > exact_limit
        excess = float(self.exact_sum - exact_limit) - inexact_limit + self.inexact_sum
        return excess + self.correction > 1e-15 * (self.magnitude + abs(inexact_limit))

    def total(self) -> float:
        """The sum. An inexact one is rounded to 15 digits, so that 0.1 + 0.2 shows as 0.3."""
        total = float(self.exact_sum) + self.inexact_sum + self.correction
        if self.magnitude:
            total = float(f"{total:.15g}")
        return total


# ---- Picks ----


class _Picker:
    """Makes the picks of one case. The C++ kit makes the same ones.

    A case file may end with `#seed NUMBER LOW HIGH`, and with a line `#picks VALUES` for each
    test. A pick beyond the listed ones follows from the seed. It is the lower bound in LOW
    percent of such picks, the upper bound in HIGH percent, and otherwise uniform.
    """

    def __init__(self, tokens: list[str]) -> None:
        seed: list[int] = []
        self.listed: list[list[int]] = []
        for token in tokens:
            value = _parse_int(token.encode())
            if token == "#picks":
                self.listed.append([])
            elif value is not None and _MIN_INT64 <= value <= _MAX_INT64:
                (self.listed[-1] if self.listed else seed).append(value)
            elif token != "#seed" or seed or self.listed:
                _finish("misfit", f"`{_shorten(token)}` is no pick")
        self.seed, self.low, self.high = (*seed, 0, 0, 0)[:3]
        if len(seed) > 3 or min(seed, default=0) < 0 or self.low + self.high > 100:
            _finish("misfit", "`#seed` takes a number, and then two percentages")
        # How many picks each test has made, by its index.
        self.counts: dict[int, int] = {}
        # Each pick so far, as the report lists it.
        self.made: list[str] = []

    @staticmethod
    def scramble(number: int) -> int:
        """The output function of the generator SplitMix64."""
        number = (number + 1) * 0x9E3779B97F4A7C15 % 2**64
        number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        number = (number ^ number >> 27) * 0x94D049BB133111EB % 2**64
        return number ^ number >> 31

    def pick(self, test: int, lo: int, hi: int) -> int:
        place = self.counts.get(test, 0)
        self.counts[test] = place + 1
        if test < len(self.listed) and place < len(self.listed[test]):
            value = max(lo, min(hi, self.listed[test][place]))
        else:
            counter = self.scramble(self.seed) + (test << 33) + 2 * place
            roll = self.scramble(counter) % 100
            if roll < self.low + self.high:
                value = lo if roll < self.low else hi
            else:
                value = lo + self.scramble(counter + 1) % (hi - lo + 1)
        if len(self.made) < _MOST_REPORTED_PICKS:
            self.made.append(f"{test} {lo} {hi} {value}")
        return value


def _pick(lo: int, hi: int) -> int:
    _run.end_draws()
    if not _MIN_INT64 <= lo <= hi <= _MAX_INT64:
        _fail(f"pick() has no value from {lo} to {hi} that fits in 64 bits")
    if _run.picker is None:
        _run.picker = _Picker(_ask_colloq("picks") if _run.asks_for_draws else [])
    return _run.picker.pick(max(_run.test_number - 1, 0), lo, hi)


# ---- The state of a run ----


class _RecordedDialogue:
    """The dialogue of the mode "rivals", from two files in the folder of the report.

    `said` has all that the judge said. `heard` has each line of the solution's, after the
    number of bytes that the judge had said before it. A number alone ends a pass.
    """

    def __init__(self, folder: str) -> None:
        with (
            open(folder + "/said", "rb") as said,
            open(folder + "/heard", "rb") as heard,
        ):
            self.expected = said.read()
            self.lines = heard.read().split(b"\n")
        self.rewind()

    def rewind(self) -> None:
        self.lines_left = iter(self.lines)
        self.bytes_matched = 0
        # What the judge has said after those bytes.
        self.unmatched = b""

    def read(self) -> bytes:
        """The solution's next line, if it has had the same replies as in the recording."""
        count, space, line = next(self.lines_left).partition(b" ")
        replies = self.expected[self.bytes_matched : int(count)]
        if not self.unmatched.startswith(replies) or (
            not space and self.unmatched != replies
        ):
            _finish("differs", "")
        self.bytes_matched += len(replies)
        self.unmatched = self.unmatched[len(replies) :]
        return line + b"\n" if space else b""


class _Run:
    """The state of this run of the judge. `_run` is the only instance."""

    def __init__(self) -> None:
        self.set_mode("")
        self.recording: _RecordedDialogue | None = None
        # The dialect says how the judge is called and how it reports. It is "colloq", or in
        # an exported judge one of `_INTERACTOR_ARGUMENTS` or `_VALIDATORS`, or "cms".
        self.dialect = ""
        # A judge that is exported in a package may do only what the package declares.
        # `_reported_score` lists the values.
        self.scoring = "optional"
        # The subtask whose cases an exported validator checks, or 0 for any.
        self.wanted_subtask = 0
        self.may_restart = True
        # An exported judge has this stand in for colloq's checks of each draw.
        self.find_flaw: Callable[[str, list[int], int, int, int | None], str] | None = (
            None
        )
        self.judge_path = ""
        self.code: CodeType | None = None
        # The folder for the report, or the feedback folder of the "icpc" dialect.
        self.folder = ""
        # The file in which the dialects "testlib" and "polygon" repeat their message.
        self.tout_path = ""
        # In the dialect "cms", where the score goes, and the pipes for each later pass.
        self.score_fd = -1
        self.later_pipes: list[tuple[int, int]] = []
        # These two lead to the solution, or to colloq in the modes that have none.
        self.input_fd = -1
        self.output_fd = -1
        # Where an exported judge prints its verdict.
        self.log_fd = 2
        # The pipe that stands in for stdin. See `_take_standard_streams`.
        self.fake_stdin_fd = -1
        # Whether the judge has imported anything but the kit's calls, or opened a file.
        # Either could carry state to the next case. If it has done neither, this process
        # can draw several cases.
        self.may_have_state = False
        # Whether it has imported a module that is not in the standard library.
        self.has_own_modules = False
        # Whether its source shows that it can have no state at all. See `_stateless.py`.
        self.is_stateless = False
        # The exception of each failed future or pool task that the judge has not asked for.
        self.unseen_failures: dict[object, BaseException] = {}
        self.asyncio_tasks: list[Any] = []
        self.verdict_lock = _thread.RLock()
        self.begin_case()

    def set_mode(self, mode: str) -> None:
        self.mode = mode
        # colloq chooses the values, and there is no case file.
        self.asks_for_draws = mode in ("draw", "draws", "rivals")
        # The judge goes on after its first read.
        self.has_solution = mode in ("play", "count", "rivals")

    def begin_case(self) -> None:
        if self.recording:
            self.recording.rewind()
        # Whether colloq has asked a stateless judge for another case in this run.
        self.is_next_case_wanted = False
        # The case file. Its text is decoded as Latin-1, which keeps every byte.
        self.case_text = ""
        self.case_lines: list[list[str]] = []
        self.case_lines_used = 0
        # The tokens of the last line used that no draw has taken, in reverse order.
        self.rest_of_case_line: list[str] = []
        # The draws so far, as `colloq gen` would write them.
        self.canonical_lines: list[str] = []
        # The lines of the seed and the picks.
        self.pick_lines: list[str] = []
        self.picker: _Picker | None = None
        # The records of the earlier passes that have not been replayed to their end.
        self.recorded_passes: list[str] = []

        # The solution's output in this pass. Each chunk ends between two tokens.
        self.chunks: list[bytes] = []
        self.partial_token = b""
        # The tokens of the last chunk, of which the first `position` have been read.
        self.tokens: list[bytes] = []
        self.position = 0
        # How many tokens the chunks before the last one hold.
        self.earlier_tokens = 0
        # The positions at which the last chunk has a line end, once they have been needed.
        self.line_ends: set[int] | None = None
        self.has_output_ended = False
        self.is_input_closed = False
        self.is_replaying = False
        self.has_ever_read = False
        self.lines_said = 0
        # A checksum of all that the judge has said, by which a replay is checked.
        self.said_checksum = 0

        # The current test, counted from 1. The number and the count are 0 outside tests().
        self.test_number = 0
        self.test_count = 0
        # How many loops of each_test() have not come to their end.
        self.unfinished_loops = 0
        # The sum of all drawn integers, from which each_test() takes its order.
        self.sum_of_draws = 0
        self.total_size: int | None = None
        self.total_query_limit: int | None = None
        self.total_queries = 0
        self.are_draws_over = False
        self.tokens_before_test = 0
        self.lines_said_before_test = 0
        self.queries = 0
        self.account: _CostAccount | None = None
        # Whether query() has read the end mark.
        self.has_answered = False

        # The arguments of the last query().
        self.marks: tuple[str, ...] = ()
        self.end_mark: str | None = "!"
        self.query_limit: int | None = None

        # The report's fields for the test that came closest to a limit, and its sort key.
        self.closest_spending: dict[str, object] = {}
        self.closeness: tuple[float, ...] = ()
        self.has_drawn = False
        # The number of the case's subtask, its points, and the number of subtasks.
        self.subtask: tuple[int, int, int] | None = None
        self.size: int | None = None
        self.score: float | None = None
        self.refusal: str | None = None
        # The report's text for each call of reveal(), by its test and its name.
        self.revealed: dict[tuple[int, str], str] = {}

    def begin_test(self, number: int, count: int) -> None:
        """Starts a test with a fresh budget. The number 0 says that the tests are over."""
        self.note_spending()
        self.queries = 0
        self.query_limit = None
        self.account = None
        self.has_answered = False
        self.test_number = number
        self.test_count = count
        self.tokens_before_test = self.earlier_tokens + self.position
        self.lines_said_before_test = self.lines_said

    def note_spending(self) -> None:
        """Keeps the spending of the current test, if no earlier one came as close to a limit."""
        self.keep_if_closest(self.queries, self.query_limit, self.account)

    def keep_if_closest(
        self, queries: int, limit: int | None, account: _CostAccount | None
    ) -> None:
        spending: dict[str, object] = {"queries": queries, "limit": limit}
        is_over = limit is not None and queries > limit
        share = queries / limit if limit else 0.0
        cost = 0.0
        if account:
            cost = account.total()
            budget = float(account.budget)
            if account.is_over:
                is_over = True
            else:
                # Rounding must not lift a cost that fits over its budget.
                cost = min(cost, budget)
            spending.update(cost=cost, budget=budget)
            share = max(share, cost / budget if budget > 0 else 0.0)
        closeness = (is_over, max(share, 0), cost, queries, limit is not None)
        if closeness > self.closeness:
            self.closeness = closeness
            self.closest_spending = spending

    def end_draws(self) -> None:
        """If there is no solution, this also ends the test or the run."""
        if not self.has_solution:
            if self.test_number:
                raise _DrawsComplete
            _accept_if_complete()
        self.are_draws_over = True

    def begin_read(self) -> None:
        self.end_draws()
        self.has_ever_read = True

    def close_input(self) -> None:
        """Ends the solution's input. Nothing can be sent after that in this pass."""
        if not (self.is_input_closed or self.is_replaying or self.recording):
            os.close(self.output_fd)
        self.is_input_closed = True

    def send_line(self, line: bytes) -> None:
        """Sends a line to the solution. A replay only adds it to the checksum."""
        if self.recording:
            self.recording.unmatched += line
            return
        self.said_checksum = crc32(line, self.said_checksum)
        if not self.is_replaying:
            self.lines_said += line.count(b"\n")
            _write_all(self.output_fd, line)

    def read_chunk(self) -> None:
        """Reads once. All tokens of the last chunk must have been used."""
        if self.recording:
            data = self.recording.read()
        else:
            data = os.read(self.input_fd, 1 << 16)
        self.has_output_ended = not data
        chunk = self.partial_token + data
        # The bytes after the last separator may be the start of a longer token.
        cut = max(map(chunk.rfind, _SPACES)) + 1 if data else len(chunk)
        self.partial_token = chunk[cut:]
        self.add_chunk(chunk[:cut])
        # Only the first token can be longer than one read.
        if len(self.tokens[0] if self.tokens else self.partial_token) > _LONGEST_TOKEN:
            _finish("PE", f"a token has over {_LONGEST_TOKEN} bytes")

    def add_chunk(self, chunk: bytes) -> None:
        self.chunks.append(chunk)
        self.earlier_tokens += len(self.tokens)
        self.tokens = chunk.split()
        self.position = 0
        self.line_ends = None

    def read_more_tokens(self) -> bool:
        """Reads until there is a whole token. Returns False at the end of the output."""
        while not self.has_output_ended:
            self.read_chunk()
            if self.tokens:
                return True
        return False

    def has_token_on_line(self) -> bool:
        """Whether another token comes before the next line end. It waits to find out."""
        while True:
            if self.line_ends is None:
                self.line_ends, count = set(), 0
                for line in self.chunks[-1].split(b"\n")[:-1]:
                    count += len(line.split())
                    self.line_ends.add(count)
            if self.position in self.line_ends:
                return False
            if self.position < len(self.tokens) or self.has_output_ended:
                return self.position < len(self.tokens)
            self.read_chunk()

    def unread_bytes(self) -> int:
        """How many of the bytes that were read come after the last token that was used."""
        if self.is_replaying or self.position == len(self.tokens):
            return len(self.partial_token)
        rest_of_chunk = self.chunks[-1].split(None, self.position)[-1]
        return len(rest_of_chunk) + len(self.partial_token)

    def begin_pass(self) -> None:
        """Starts to replay the next recorded pass. If none is left, the real dialogue starts."""
        self.is_replaying = bool(self.recorded_passes)
        self.has_output_ended = self.is_replaying
        self.is_input_closed = False
        self.chunks = []
        record = self.recorded_passes[0] if self.is_replaying else ""
        output = record.partition(" ")[2].replace("\f", "\n")
        self.add_chunk(output.encode("latin-1"))
        self.earlier_tokens = 0
        self.tokens_before_test = 0
        self.said_checksum = 0

    def end_pass(self) -> None:
        """Ends a real pass by writing the next run's case file, or goes on after a replay."""
        if self.recording:
            self.has_output_ended = self.is_input_closed = False
            return
        if self.dialect == "cms":
            # The process for the next pass is running already.
            mistake = "restart() needs one more process than the task has"
            _require(bool(self.later_pipes), mistake)
            self.input_fd, self.output_fd = self.later_pipes.pop(0)
            self.begin_pass()
            return
        if not self.is_replaying:
            path = os.path.join(self.folder, "nextpass.in")
            if self.dialect == "polygon":
                is_first = _PASS_MARK not in self.case_text
                _require(is_first, "Polygon runs a solution at most twice")
                path = self.tout_path
            lines = b"".join(self.chunks).split(b"\n")
            tokens = b"\f".join(b" ".join(line.split()) for line in lines)
            record = f"{_PASS_MARK}{self.said_checksum} ".encode() + tokens
            with open(path, "wb") as file:
                file.write(self.case_text.encode("latin-1") + record)
            _finish("next", "")
        recorded_checksum = self.recorded_passes.pop(0).split()[0]
        if recorded_checksum != str(self.said_checksum):
            _fail("the judge does not repeat itself; draw a seed for its moves")
        self.begin_pass()


_run = _Run()
# Whether the judge's compiled code calls pick(), in which case its cases need a seed.
# `_host.py` sets this.
_can_pick = False


# ---- Values as text ----


def _is_nan(value: Price) -> bool:
    # Unlike `math.isnan`, this works for an integer that is too large for a float.
    return not (value <= 0 or value > 0)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _decode(data: bytes) -> str:
    """Decodes so that bytes that are not UTF-8 stay distinct, and say() sends them back."""
    return data.decode("utf-8", "surrogateescape")


def _split(text: str) -> list[str]:
    """Splits only where the solution's output is split; str.split() knows more spaces."""
    if text.isascii() and text.isprintable():
        return text.split()
    return [_decode(token) for token in _encode(text).split()]


def _is_token(text: str) -> bool:
    return _split(text) == [text]


def _flatten(values: Iterable[object]) -> Iterator[object]:
    """Yields each number, token and other single value within nested containers."""
    for value in values:
        if isinstance(value, str):
            yield from _split(value)
        elif hasattr(value, "__iter__"):
            yield from _flatten(value)
        else:
            yield value


def _to_text(value: object) -> str:
    """Writes a value as say() sends it. The items of a container are joined by spaces."""
    if type(value) is int or type(value) is str:
        return str(value)
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        # Use the fewest decimals that give the same number, and no exponent.
        texts = (f"{value:.{decimals}f}" for decimals in range(1, 340))
        return next((text for text in texts if float(text) == value), str(value))
    if hasattr(value, "__iter__") and not isinstance(value, str):
        return " ".join(filter(None, map(_to_text, value)))
    return str(value)


def _summarize(value: object) -> str:
    """The start of a value's text, on one line. Commas separate items of several values."""
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        return " ".join(_split(_to_text(value)[:_LONGEST_SHOWN]))
    text = ""
    for item in value.items() if isinstance(value, dict) else value:
        if len(text) > _LONGEST_SHOWN:
            break
        if text:
            is_single = isinstance(item, str) or not hasattr(item, "__iter__")
            text += " " if is_single else ", "
        text += _summarize(item)
    return text


def _shorten(text: str | bytes) -> str:
    """Cuts a text to a length that suits a message."""
    shown = text[:60] if isinstance(text, str) else text[:60].decode(errors="replace")
    return shown + "..." if len(text) > 60 else shown


def _is_integer(token: bytes) -> bool:
    """Whether a token is an integer as testlib reads one: no plus sign, no leading zero."""
    digits = token.removeprefix(b"-")
    return digits.isdigit() and (digits[0] != ord("0") or token == b"0")


def _parse_int(token: bytes) -> int | None:
    # Python refuses to convert a number of over 4,300 digits.
    return int(token) if len(token) <= 4000 and _is_integer(token) else None


def _parse_real(token: str) -> float | None:
    """Returns None unless the token is a finite decimal number."""
    try:
        value = float(token)
    except ValueError:
        return None
    is_decimal = set(token) <= set("0123456789+-.eE")
    return value if is_decimal and abs(value) < _INFINITY else None


# ---- Reading the solution's output ----


def _read_token(wanted: str) -> bytes:
    """Reads a token, and rejects if the output has ended. `wanted` is for that message."""
    run = _run
    if not (run.are_draws_over and run.has_ever_read):
        run.begin_read()
    if run.position == len(run.tokens) and not run.read_more_tokens():
        place = f" after query {run.queries}" if run.queries else ""
        _finish("WA", f"the output ended{place}; expected {wanted}")
    run.position += 1
    return run.tokens[run.position - 1]


def _read_int(lo: int | None, hi: int | None) -> int:
    return _checked_int(_read_token("an integer"), lo, hi)


def _checked_int(token: bytes, lo: int | None, hi: int | None) -> int:
    least = _MIN_INT64 if lo is None else lo
    most = _MAX_INT64 if hi is None else hi
    value = _parse_int(token)
    if value is not None and least <= value <= most:
        return value
    _require(not _is_nan(least) and not _is_nan(most), "a bound of read_int() is NaN")
    wanted = _describe_integer(lo, hi)
    if value is None:
        _reject_token(token, wanted, is_malformed=True)
    if (lo is None and value < least) or (hi is None and value > most):
        wanted += " that fits in 64 bits (for more, give read_int() both bounds)"
    # As in C++, a number beyond 64 bits is malformed, unless the bounds go beyond them too.
    has_long_bound = least < _MIN_INT64 or most > _MAX_INT64
    is_long = not _MIN_INT64 <= value <= _MAX_INT64
    _reject_token(token, wanted, is_malformed=is_long and not has_long_bound)


def _describe_integer(lo: int | None, hi: int | None) -> str:
    if lo is None:
        return "an integer" if hi is None else f"an integer up to {hi}"
    if hi is None:
        return f"an integer of at least {lo}"
    return f"an integer from {lo} to {hi}"


def _describe_word(length: int, alphabet: str) -> str:
    return f"a word of {length} of the letters {_shorten(alphabet)}"


def _check_query_arguments(
    marks: tuple[str, ...], limit: int | None, end: str | None
) -> None:
    all_marks = marks if end in (None, "") else (*marks, end)
    are_strings = all(isinstance(mark, str) for mark in all_marks)
    _require(are_strings, "a mark must be a string; give a limit as in limit=10")
    are_tokens = all(map(_is_token, marks)) and (not end or _is_token(end))
    _require(are_tokens, "a mark must be one token, with no spaces")
    _require(limit is None or not _is_nan(limit), "the limit of query() is NaN")


def _reject_mark(token: bytes, marks: tuple[str, ...], end: str | None) -> NoReturn:
    """Rejects a token that is neither one of the marks nor the end mark."""
    all_marks = (*marks, end) if end else marks
    wanted = " or ".join(f"`{mark}`" for mark in all_marks)
    _reject_token(token, wanted, is_malformed=True)


def _expected_values(expected: Iterable[object]) -> list[Any]:
    values = list(_flatten(expected))
    for value in values:
        if value is None or (isinstance(value, float) and not abs(value) < _INFINITY):
            _fail(f"answer() cannot expect {value}")
    return values


def _is_close(given: float, expected: float) -> bool:
    return abs(given - expected) <= 1e-6 * max(1, abs(expected))


def _check_reals_in_any_order(expected: list[float]) -> None:
    # If any pairing of the numbers is within the tolerance, that of the sorted lists is.
    given = sorted(read_real() for _ in expected)
    for number, wanted in zip(given, sorted(expected)):
        if not _is_close(number, wanted):
            place = f"where {_to_text(wanted)} belongs"
            _finish(
                "WA", f"once it is sorted, the answer has {_to_text(number)} {place}"
            )


def _check_items_in_any_order(rows: list[list[Any]], are_sets: bool) -> None:
    """Reads an item for each row of values, and rejects the first that no row is left for."""

    def key_of(tokens: list[bytes]) -> bytes:
        return b" ".join(sorted(tokens) if are_sets else tokens)

    rows_left: dict[bytes, int] = {}
    for row in rows:
        key = key_of([_encode(_to_text(value)) for value in row])
        rows_left[key] = rows_left.get(key, 0) + 1
    are_integers = all(isinstance(value, int) for row in rows for value in row)
    for number, row in enumerate(rows, 1):
        tokens = [_read_token(f"item {number} of the answer") for _ in row]
        key = key_of(tokens)
        if not rows_left.get(key):
            subject = f"item {number} of the answer is `{_shorten(b' '.join(tokens))}`"
            fault = "comes too often" if key in rows_left else "is not expected"
            is_readable = not are_integers or all(map(_is_integer, tokens))
            _finish("WA" if is_readable else "PE", f"{subject}, which {fault}")
        rows_left[key] -= 1


def _check_answer_token(value: object, number: int, count: int) -> None:
    """Reads token `number` of the answer's `count`, and rejects unless it stands for `value`."""
    wanted = _to_text(value)
    token = _read_token(f"`{_shorten(wanted)}`")
    if isinstance(value, float):
        given = _parse_real(token.decode(errors="replace"))
        is_readable = given is not None
        is_right = given is not None and _is_close(given, value)
    else:
        is_readable = not isinstance(value, int) or _is_integer(token)
        is_right = token == _encode(wanted)
    if not is_right:
        subject = "the answer" if count == 1 else f"token {number} of the answer"
        message = f"{subject} is `{_shorten(token)}`; expected {_shorten(wanted)}"
        _finish("WA" if is_readable else "PE", message)


def _expect_end_of_output() -> None:
    """Waits for the solution's output to end, and rejects any further token."""
    # A solution may read to the end of its input before it ends.
    _run.close_input()
    if _run.position < len(_run.tokens) or _run.read_more_tokens():
        _reject_token(_read_token(""), "the end of the output", is_malformed=True)


def _accept_if_complete() -> NoReturn:
    """Accepts the case, unless the case file or the solution's output has something left over.

    It is called at the judge's end, or at its first read if there is no solution.
    """
    if _has_case_token():
        _reject_case_file(
            f"`{_shorten(_run.rest_of_case_line[-1])}` follows the last draw"
        )
    if _run.has_solution:
        if not _run.has_ever_read:
            _finish("JE", "it came to its end without reading from the solution")
        _run.are_draws_over = True
        _expect_end_of_output()
    _check_unseen_failures()
    _finish("AC", "the answer is right")


def _go_on_to_next_case(result: str) -> None:
    """Tells colloq how a case has ended, and runs the judge again if colloq has another.

    That saves a fork for each case. It returns if state could carry over to the next case.
    Standard modules are allowed among rivals, because colloq confirms each rival afresh.
    """
    is_wanted = _ask_colloq(f"end {result}") == ["again"]
    has_state = _run.has_own_modules if _run.mode == "rivals" else _run.may_have_state
    if is_wanted and _run.is_stateless:
        _run.is_next_case_wanted = True
        raise _RunOver
    if is_wanted and not has_state and not _thread._count() and _run.code:
        _run.begin_case()
        _execute(_run.code)


# ---- Draws ----


def _ask_colloq(request: str) -> list[str]:
    """Sends a line to colloq, which chooses the draws, and returns the words of its reply."""
    _write_all(_run.output_fd, request.encode() + b"\n")
    reply = [os.read(_run.input_fd, 1 << 16)]
    while reply[-1] and not reply[-1].endswith(b"\n"):
        reply.append(os.read(_run.input_fd, 1 << 16))
    return b"".join(reply).decode().split()


def _tell_colloq(notice: str) -> None:
    """Sends a line that gets no reply, in the modes in which colloq follows the draws."""
    if _run.asks_for_draws or _run.mode == "trace":
        _write_all(_run.output_fd, f"{notice}\n".encode())


@_guarded
def _draw_test_count(
    least: int, most: int, total_size: int | None, total_queries: int | None
) -> int:
    """Checks and keeps the arguments of tests(), and draws the number of tests."""
    _require(not _run.test_number, "tests() cannot be nested")
    for total in (total_size, total_queries):
        _require(total is None or index(total) >= 0, "a total of tests() is negative")
    _run.total_size = total_size
    _run.total_query_limit = total_queries
    if total_size is not None:
        _tell_colloq(f"total_size {total_size}")
    _require(index(least) >= 1, "a case needs at least one test")
    return _draw_integers("tests", 1, least, most)[0]


def _run_tests(count: int, run_test: Callable[[], None]) -> None:
    """Calls `run_test` for each test, in which the judge may draw."""
    number = 1
    while number <= count:
        _run.begin_test(number, count)
        _run.are_draws_over = False
        _tell_colloq("test")
        try:
            run_test()
        except _DrawAgain:
            continue
        except _DrawsComplete:
            pass
        number += 1
    _run.begin_test(0, 0)
    # No draw may follow, since what the judge does next may depend on how the tests went.
    _run.end_draws()


def _send_label(label: str) -> None:
    """Tells colloq how the last draw is written in a case file."""
    _write_all(_run.output_fd, f"= {label}\n".encode())


def _trace_draw(
    request: str, values: Iterable[object], has_rules: bool = False
) -> None:
    """Tells colloq, in the mode "trace", which reply would have given the last draw.

    If the draw has rules beyond its bounds, this waits until colloq has checked them.
    """
    if _run.mode != "trace":
        return
    line = f"{request}: {_to_text(values)}"
    if not has_rules:
        _tell_colloq(line)
        return
    verdict, *reason = _ask_colloq(f"check {line}")
    if verdict == "flaw":
        _reject_case_file(" ".join(reason))


def _choice_labels(items: Sequence[object]) -> list[str]:
    """How each item of a choice() is written in a case file.

    That is its text, if all items are made of numbers and strings, none is blank, and no two
    different items read the same. Otherwise the items are numbered from 1.
    """

    def is_plain(item: object) -> bool:
        if isinstance(item, (list, tuple)):
            return all(map(is_plain, item))
        return isinstance(item, (int, float, str))

    labels = [
        " ".join(_split(_to_text(item))) if is_plain(item) else "" for item in items
    ]
    item_of_label = dict(zip(labels, items))
    if all(
        label and item_of_label[label] == item for label, item in zip(labels, items)
    ):
        return labels
    return [str(number) for number in range(1, len(items) + 1)]


def _has_case_token() -> bool:
    """Moves on to the next line of the case file that has a token left, if there is one."""
    while not _run.rest_of_case_line and _run.case_lines_used < len(_run.case_lines):
        _run.rest_of_case_line = _run.case_lines[_run.case_lines_used][::-1]
        _run.case_lines_used += 1
    return bool(_run.rest_of_case_line)


def _take_from_case(kind: str, count: int) -> list[str]:
    """Takes the next `count` tokens of the case file, on whichever lines they are."""
    tokens: list[str] = []
    while len(tokens) < count:
        if not _has_case_token():
            call = _describe_call(kind)
            if tokens:
                _reject_case_file(f"{call} needs {count} values, not {len(tokens)}")
            _reject_case_file(f"the file ends before {call}")
        missing = count - len(tokens)
        tokens += reversed(_run.rest_of_case_line[-missing:])
        del _run.rest_of_case_line[-missing:]
    return tokens


def _length_of_next_label(labels: list[str]) -> int:
    """How many tokens of the case file the next choice() takes.

    That is the rest of the line if it is a label, and otherwise the longest label that fits.
    """
    _has_case_token()
    lengths = sorted({label.count(" ") + 1 for label in labels}, reverse=True)
    tokens = _run.rest_of_case_line[: -lengths[0] - 1 : -1]
    next_line = _run.case_lines_used
    while len(tokens) < lengths[0] and next_line < len(_run.case_lines):
        tokens += _run.case_lines[next_line][: lengths[0]]
        next_line += 1
    for length in (len(_run.rest_of_case_line), *lengths):
        if length <= len(tokens) and " ".join(tokens[:length]) in labels:
            return length
    return max(1, min(len(_run.rest_of_case_line), lengths[0]))


def _describe_call(kind: str) -> str:
    return f"the {kind}() in line {_judge_line()} of the judge"


def _draw_tokens(kind: str, request: str, count: int) -> list[str]:
    """Returns the tokens of the next draw. `kind` is the name of the judge's call.

    Either colloq makes them from `request`, or they come from the case file.
    """
    if _run.are_draws_over:
        _fail(
            f"{kind}() comes after the first read, a pick or the tests; use pick() during play"
        )
    _run.has_drawn = True
    if _run.asks_for_draws:
        reply = _ask_colloq(f"{kind} {request}")
        if reply[:1] == ["impossible"]:
            _fail(" ".join(reply[1:]))
        if reply == ["discard"]:
            _finish("discard", "")
        return reply
    tokens = _take_from_case(kind, count)
    if _run.mode == "check":
        text = " ".join(tokens)
        _run.canonical_lines.append(
            "\n".join(tokens) if kind == "letter_grid" else text
        )
        # colloq lists the draws of a case, each with its test, its line of the judge and its kind.
        if kind != "tests" and _run.dialect == "colloq":
            _write_all(
                _run.output_fd,
                f"{_run.test_number} {_judge_line()} {kind} {text[:_LONGEST_SHOWN]}\n".encode(),
            )
    return tokens


def _draw_integers(kind: str, n: int, lo: int, hi: int) -> list[int]:
    n, lo, hi = index(n), index(lo), index(hi)
    _require(0 <= n <= 10**7, f"{kind}() cannot draw {n} values")
    _require(lo <= hi or n == 0, f"{kind}() has no value from {lo} to {hi} to draw")
    _require(max(-lo, hi) < 2**126, f"{kind}() cannot draw over 37 digits")
    tokens = _draw_tokens(kind, f"{n} {lo} {hi}", n)
    values = []
    for token in tokens:
        value = _parse_int(token.encode())
        if value is None or not lo <= value <= hi:
            _reject_case_file(f"`{_shorten(token)}` is no integer from {lo} to {hi}")
        values.append(value)
    _run.sum_of_draws += sum(values)
    has_total = kind == "size" and _run.total_size is not None
    _trace_draw(
        f"{kind} {n} {lo} {hi}", tokens, has_total or kind not in _FREE_INTEGERS
    )
    if _run.find_flaw:
        flaw = _run.find_flaw(kind, values, hi, _run.test_number, _run.total_size)
        if flaw:
            _reject_case_file(f"{_describe_call(kind)} {flaw}")
    return values


def _draw_pairs(kind: str, n: int, lo: int, hi: int) -> list[tuple[int, int]]:
    _require(index(n) >= 0, f"{kind}() cannot draw {n} pairs")
    values = _draw_integers(kind, 2 * n, lo, hi)
    return list(zip(values[::2], values[1::2]))


def _draw_words(kind: str, count: int, length: int, alphabet: str) -> list[str]:
    _require(_is_token(alphabet), "an alphabet needs letters, and no spaces")
    _require(min(index(count), index(length)) >= 0, f"{kind}() has a negative length")
    request = f"{count * length} 0 {len(alphabet) - 1} {length}"
    # In a case file each word is one token, or none if it is empty.
    words = _draw_tokens(kind, request, count if length else 0)
    if _run.asks_for_draws:
        text = "".join(alphabet[int(letter)] for letter in words)
        words = [text[row * length : (row + 1) * length] for row in range(count)]
        _send_label(_to_text(words))
        return words
    for text in words:
        if len(text) != length or not set(text) <= set(alphabet):
            wanted = _describe_word(length, alphabet).removeprefix("a ")
            _reject_case_file(f"`{_shorten(text)}` is no {wanted}")
    _trace_draw(f"{kind} {request}", map(alphabet.index, "".join(words)))
    return words or [""] * count


# ---- Reporting the result ----


def _require(condition: bool, mistake: str) -> None:
    if not condition:
        _fail(mistake)


def _fail(mistake: str) -> NoReturn:
    """Ends with JE, for a mistake of the judge's."""
    _finish("JE", mistake)


def _fail_with_exception(error: BaseException, mistake: str = "") -> NoReturn:
    """Ends with JE at the judge's line that led to the exception.

    The message is `mistake`, if there is one. Otherwise the judge's part of the traceback is
    printed too.
    """
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    in_judge = [frame for frame in frames if frame.filename == _run.judge_path]
    if not mistake and not isinstance(error, KeyboardInterrupt):
        sys.stderr.write("".join(traceback.format_list(in_judge[-8:])))
    line = (in_judge[-1].lineno or 0) if in_judge else 0
    _finish("JE", mistake or f"{type(error).__name__}: {error}", line)


def _reject_case_file(cause: str) -> NoReturn:
    """Ends the run because the last line used of the case file does not fit the draws."""
    _finish("misfit", f"line {max(_run.case_lines_used, 1)}: {cause}")


def _reject_token(token: bytes, wanted: str, is_malformed: bool) -> NoReturn:
    """Ends with PE if the solution's token is malformed, and otherwise with WA."""
    message = f"the solution sent `{_shorten(token)}`; expected {wanted}"
    _finish("PE" if is_malformed else "WA", message)


def _judge_line() -> int:
    """The line of the judge that is being run."""
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename != _run.judge_path:
        frame = frame.f_back
    return frame.f_lineno


def _finish(result: str, message: str, line: int = 0) -> NoReturn:
    """Reports the result, or JE if the judge has broken a rule of the kit, and ends the run.

    `line` is the judge's line to name, if it is not the one that is being run.
    """
    if not _run.dialect:
        sys.exit("this is a judge; colloq runs it, as in `colloq run judge.py my.cpp`")
    # The first thread to come here gives the verdict. The lock is never released.
    _run.verdict_lock.acquire()
    if _run.mode in ("draws", "rivals") and result != "JE":
        _go_on_to_next_case(result)
    is_dialogue_open = not (_run.has_output_ended or _run.is_input_closed)
    if _has_read_stdin():
        result = "JE"
        message = "it reads its standard input; use read() and read_int()"
    elif result in _REJECTIONS and _run.is_replaying:
        result = "JE"
        message = "the judge does not repeat itself; draw a seed for it"
    elif result in _REJECTIONS and _run.refusal is not None and is_dialogue_open:
        say(_run.refusal)
    line = line or _judge_line()
    if _run.dialect == "colloq":
        _report_to_colloq(result, message, line)
        status = 0
    else:
        status = _report_in_dialect(result, message, line)
    try:
        sys.stderr.flush()
    finally:
        if _run.is_stateless and result != "JE":
            raise _RunOver
        os._exit(status)


def _has_read_stdin() -> bool:
    """Whether the judge has used up the byte that `_take_standard_streams` left in its stdin."""
    return _run.fake_stdin_fd >= 0 and not os.read(_run.fake_stdin_fd, 1)


def _report_to_colloq(result: str, message: str, line: int) -> None:
    """Writes the report. Each line is a name and a value, and the message is last."""
    run = _run
    run.note_spending()
    if run.total_query_limit is not None:
        run.keep_if_closest(run.total_queries, run.total_query_limit, None)
    fields = {
        **run.closest_spending,
        "result": result,
        "line": line,
        "subtask": run.subtask and _to_text(run.subtask),
        "size": run.size,
        "score": run.score,
        "test": run.test_number,
        "tests": run.test_count,
        "unread": run.unread_bytes(),
        "said": run.lines_said - run.lines_said_before_test,
        "heard": run.earlier_tokens + run.position - run.tokens_before_test,
        "picks": run.picker and " ".join(run.picker.made),
    }
    lines = [f"{name} {value}" for name, value in fields.items() if value is not None]
    for (test, _), text in run.revealed.items():
        if test in (0, run.test_number):
            lines.append(f"reveal {text}")
    lines.append(f"message {message}")
    # colloq has already made the file.
    report = os.open(run.folder + "/report", os.O_WRONLY | _O_BINARY)
    _write_all(report, "\n".join(lines).encode(errors="replace"))


# The kinds of result that the dialects of an exported judge tell apart. They are in the order
# of testlib's exit statuses.
_PASSED, _WRONG, _UNREADABLE, _JUDGE_FAILED = range(4)
_OUTCOMES = {
    "AC": _PASSED,
    "next": _PASSED,
    "WA": _WRONG,
    "QLE": _WRONG,
    "PE": _UNREADABLE,
}


def _report_in_dialect(result: str, message: str, line: int) -> int:
    """Reports the result of an exported judge, and returns the exit status."""
    if result == "JE":
        message = f"line {line} of the judge: {message}"
    elif result in _REJECTIONS and _run.test_number:
        message = f"in test {_run.test_number} of {_run.test_count}, {message}"
    # The message may quote the solution, and may be shown on a terminal.
    message = "".join(c if c >= " " or c == "\n" else "?" for c in message)
    outcome = _OUTCOMES.get(result, _JUDGE_FAILED)
    points = _reported_score() if result == "AC" else None
    if _run.dialect in _VALIDATORS:
        return _report_as_validator(outcome, message)
    if _run.dialect == "polygon" and result == "next":
        # The output file holds the case for the next pass, so no message may replace it.
        return _PASSED
    if _run.dialect in ("testlib", "polygon"):
        return _report_as_testlib(outcome, message, points)
    if _run.dialect == "icpc":
        return _report_as_icpc(outcome, message, points)
    if _run.dialect == "cms":
        return _report_as_cms(outcome, message, points)
    return _report_as_plain(outcome, message, points)


def _reported_score() -> float | None:
    """The score of an accepted case, in the unit that the export's platform wants."""
    share = 1.0 if _run.score is None else _run.score
    return {
        "optional": _run.score,
        "none": None,
        "always": _run.score or 0.0,
        "share": share,
        "percent": 100 * share,
        "points": _run.subtask[1] * share if _run.subtask else None,
    }[_run.scoring]


def _report_as_plain(outcome: int, message: str, points: float | None) -> int:
    if points is not None:
        message += f"\nScore = {_to_text(points)}"
    _log(message)
    return {_PASSED: 0, _JUDGE_FAILED: 2}.get(outcome, 1)


def _report_as_testlib(outcome: int, message: str, points: float | None) -> int:
    if points is None:
        prefix = ("ok", "wrong answer", "wrong output format", "FAIL")[outcome]
    else:
        prefix = f"points {_to_text(points)}"
    _write_file(_run.tout_path, f"{prefix} {message}")
    if _run.dialect == "polygon" and points is not None:
        # Polygon takes points from the checker, which finds them in the output file.
        _log(f"ok {message}")
        return _PASSED
    _log(f"{prefix} {message}")
    return outcome if points is None else 7


def _report_as_icpc(outcome: int, message: str, points: float | None) -> int:
    score_name = "score_multiplier.txt" if _run.scoring == "share" else "score.txt"
    score_path = os.path.join(_run.folder, score_name)
    if points is not None and not _write_file(score_path, _to_text(points)):
        outcome = _JUDGE_FAILED
        message = f"cannot write {score_name}"
    if _run.folder:
        _write_file(os.path.join(_run.folder, "judgemessage.txt"), message)
    _log(message)
    return {_PASSED: 42, _JUDGE_FAILED: 2}.get(outcome, 43)


def _report_as_cms(outcome: int, message: str, points: float | None) -> int:
    if outcome == _JUDGE_FAILED:
        _log(message)
        return 1
    share = float(outcome == _PASSED) if points is None else points
    _write_all(_run.score_fd, f"{_to_text(share)}\n".encode())
    # Contestants see the first line, so the message, which may hold the secret, comes after it.
    is_partial = _run.scoring == "share" and share < 1
    word = "wrong" if share == 0 else "partial" if is_partial else "success"
    _log(f"translate:{word}\nADMIN_MESSAGE: {' '.join(message.splitlines())}")
    return 0


def _report_as_validator(outcome: int, message: str) -> int:
    if _run.dialect == "testlib-validator":
        # The spacing is not checked, because Polygon changes it.
        if outcome != _PASSED:
            _log(message)
        return 0 if outcome == _PASSED else 3
    if outcome == _PASSED:
        lines = _run.canonical_lines + _run.pick_lines
        canonical_case = "".join(f"{line}\n" for line in lines)
        if _run.case_text.encode("latin-1") != canonical_case.encode():
            outcome = _WRONG
            message = "the case is legal, but its spacing is not that of `gen`"
    _log(message)
    return 42 if outcome == _PASSED else 43


# ---- Files and pipes ----


def _log(message: str) -> None:
    _write_all(_run.log_fd, f"{message}\n".encode(errors="replace"))


def _write_all(descriptor: int, data: bytes) -> None:
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    except OSError:
        # A solution that has stopped listening is still judged on what it said.
        pass


def _write_file(path: str, line: str) -> bool:
    """Writes a file of one line. Returns False if that fails."""
    try:
        with open(path, "w", encoding="utf-8", errors="replace") as file:
            print(line, file=file)
    except OSError:
        return False
    return True


# ---- Starting and running the judge ----


def _load_case(descriptor: int) -> None:
    """Reads the case file: its draws, its picks, and the records of any earlier passes."""
    # This process is usually a fresh fork of `_host.py`, so the first use of each memory
    # page costs a page fault. os.read() touches fewer pages than open() and its codecs.
    data = b"".join(iter(lambda: os.read(descriptor, 1 << 16), b""))
    _run.case_text = data.decode("latin-1")
    draws, *passes = _run.case_text.split(_PASS_MARK)
    text = draws.encode("latin-1").decode(errors="replace").removeprefix("\ufeff")
    for line in text.removesuffix("\n").split("\n"):
        if _run.pick_lines or line.startswith((*_PICK_MARKS, _COPY_MARK)):
            _run.pick_lines.append(" ".join(_split(line)))
        else:
            _run.case_lines.append(_split(line))
    picks = " ".join(_run.pick_lines).partition(_COPY_MARK)[0]
    if picks:
        _run.picker = _Picker(_split(picks))
    _run.recorded_passes = passes
    _run.begin_pass()


def _take_standard_streams() -> None:
    """Moves the dialogue's pipes to other descriptors, where input() and print() cannot
    disturb them. What the judge prints then goes to stderr.
    """
    _run.input_fd = os.dup(0)
    _run.output_fd = os.dup(1)
    # Stdin becomes a pipe that holds one byte. If the byte has gone at the end, the judge has
    # tried to read the solution's output from stdin.
    _run.fake_stdin_fd, writer = os.pipe()
    os.write(writer, b"\n")
    os.close(writer)
    os.dup2(_run.fake_stdin_fd, 0)
    if _run.dialect in ("testlib", "polygon", "cms"):
        # Contest systems take the start of stderr for the verdict, so the judge's own log is
        # dropped.
        _run.log_fd = os.dup(2)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def _take_colloq_arguments() -> str:
    """Takes `MODE CASE FOLDER`, which colloq puts last. Returns the case file's path."""
    *sys.argv, mode, case_path, _run.folder = sys.argv
    _run.set_mode(mode)
    if mode == "rivals":
        _run.recording = _RecordedDialogue(_run.folder)
    return case_path


def _take_dialect_arguments() -> str:
    """Takes the arguments of an exported interactor. Returns the case file's path."""
    arguments = sys.argv[1:]
    # The judge saw no arguments before it was exported, so it must see none here.
    sys.argv = [_run.judge_path]
    if len(arguments) < _INTERACTOR_ARGUMENTS[_run.dialect]:
        usage = f"expected the {_run.dialect} arguments, the first a case file"
        _finish("misfit", usage)
    _run.set_mode("play")
    if _run.dialect in ("testlib", "polygon"):
        _run.tout_path = arguments[1]
    if _run.dialect == "icpc":
        _run.folder = arguments[2]
    return arguments[0]


def _start_as_validator() -> None:
    """Loads the case from stdin, and takes the subtask that it must have from the arguments."""
    arguments, sys.argv = sys.argv[1:], [_run.judge_path]
    for name, value in zip(arguments, arguments[1:]):
        if name in _SUBTASK_ARGUMENTS:
            _run.wanted_subtask = _parse_int(value.encode()) or 0
    _run.set_mode("check")
    _load_case(_run.input_fd)


def _start_as_manager() -> None:
    """Loads the case from stdin, and opens the pair of pipes `FROM TO` of each pass."""
    paths, sys.argv = sys.argv[1:], [_run.judge_path]
    if len(paths) < 2:
        _finish("misfit", "expected the paths of two pipes, and a case on stdin")
    case_fd, _run.score_fd = _run.input_fd, _run.output_fd
    for from_solution, to_solution in zip(paths[::2], paths[1::2]):
        # Opening waits for the other side, which opens its input first.
        output_fd = os.open(to_solution, os.O_WRONLY | _O_BINARY)
        input_fd = os.open(from_solution, os.O_RDONLY | _O_BINARY)
        _run.later_pipes.append((input_fd, output_fd))
    _run.input_fd, _run.output_fd = _run.later_pipes.pop(0)
    _run.set_mode("play")
    _load_case(case_fd)


def _start() -> None:
    """Prepares the process for the judge's code, and loads the case file."""
    _take_standard_streams()
    try:
        sys.setrecursionlimit(10**6)
    except MemoryError:
        # PyPy reserves the stack at once, which a contest system may not allow.
        sys.setrecursionlimit(10**4)
    if _run.dialect in _VALIDATORS:
        _start_as_validator()
        return
    if _run.dialect == "cms":
        _start_as_manager()
        return
    if _run.dialect == "colloq":
        case_path = _take_colloq_arguments()
    else:
        case_path = _take_dialect_arguments()
    if not _run.asks_for_draws:
        _load_case(os.open(case_path, os.O_RDONLY | _O_BINARY))


def _main_of_export(
    name: str, lines: list[str], dialect: str, scoring: str, may_restart: bool
) -> NoReturn:
    """Runs the judge that follows this kit in an exported file, as colloq would."""
    if os.environ.get("PYTHONHASHSEED") != "0" or "PYTHONOPTIMIZE" in os.environ:
        # The order of a set must be the one that the cases were drawn with, and only a
        # new interpreter takes a new hash seed.
        os.environ["PYTHONHASHSEED"] = "0"
        os.environ.pop("PYTHONOPTIMIZE", None)
        command = [sys.executable, *sys.argv]
        if os.name == "posix":
            os.execv(sys.executable, command)
        import subprocess

        sys.exit(subprocess.call(command, stdin=0, stdout=1, stderr=2))
    # Let the judge import this module as `colloq.judge`.
    package = sys.modules["colloq"] = type(sys)("colloq")
    vars(package)["judge"] = sys.modules["colloq.judge"] = sys.modules[__name__]
    _run.scoring = scoring
    _run.may_restart = may_restart
    text = "\n".join(lines)
    _main(dialect, compile(text, name, "exec", dont_inherit=True, optimize=0))


def _main(dialect: str, code: CodeType) -> NoReturn:
    """Runs a judge's code to a verdict."""
    _run.dialect = dialect
    _run.code = code
    _run.judge_path = code.co_filename
    try:
        _start()
    except OSError as error:
        _finish("misfit", f"cannot read the case file: {error.strerror}")
    _watch_threads()
    vars(builtins)["__import__"] = _watched_import
    _execute(code)


def _main_of_stateless(code: CodeType) -> None:
    """Runs a judge's code to a verdict, in a process that may have run it before."""
    global _run
    import gc

    _run = _Run()
    _run.is_stateless = True
    is_first_case = True
    while is_first_case or _run.is_next_case_wanted:
        try:
            if is_first_case:
                _main("colloq", code)
            _run.begin_case()
            _execute(code)
        except _RunOver:
            is_first_case = False
        # The judge's variables must not count against the memory of the next case.
        del sys.modules["__main__"]
        gc.collect()


def _execute(code: CodeType) -> NoReturn:
    """Runs the judge's code as a fresh `__main__` module, and gives the verdict."""
    try:
        module = type(sys)("__main__")
        module.__file__ = _run.judge_path
        sys.modules["__main__"] = module
        if _run.mode == "draws":
            vars(module)["__builtins__"] = dict(vars(builtins), open=_watched_open)
        if _can_pick and _run.asks_for_draws:
            _tell_colloq("can_pick")
        try:
            exec(code, module.__dict__)  # noqa: S102
        except SystemExit as end:
            _check_exit(end)
        # A judge that recurses deeply may do its work in a thread with a large stack.
        _wait_for_threads()
        _require(not _run.test_number, "it came to its end in the middle of tests()")
        _require(not _run.unfinished_loops, "no loop has gone through an each_test()")
        _accept_if_complete()
    except _RunOver:
        raise
    except BaseException as error:  # noqa: BLE001
        _fail_with_exception(error)


def _check_exit(end: SystemExit) -> None:
    """Ends with JE unless the judge may exit in this way."""
    if end.code not in (None, 0):
        _fail_with_exception(end, f"exit({end.code!r}) is no verdict; use reject()")
    if _run.test_number:
        _fail_with_exception(
            end, "exit() in the middle of tests(); use return or reject()"
        )


_original_import = builtins.__import__


def _watched_import(name: str, *details: Any, **options: Any) -> Any:
    """Stands in for `__import__`, to learn which modules the judge uses."""
    # The third of these arguments holds the names in `from MODULE import NAMES`.
    names = details[2] if len(details) > 2 else None
    takes_only_calls = (
        name == "colloq.judge" and names and {"*", *__all__}.issuperset(names)
    )
    if not takes_only_calls:
        _run.may_have_state = True
        # A relative import, whose level is above 0, stays within a package that is known already.
        is_relative = len(details) > 3 and details[3]
        standard_modules = getattr(sys, "stdlib_module_names", ())
        if not is_relative and name.partition(".")[0] not in standard_modules:
            _run.has_own_modules = True
    module = _original_import(name, *details, **options)
    _watch_tasks()
    return module


def _watched_open(*arguments: Any, **options: Any) -> Any:
    """Stands in for `open` in the mode "draws", to learn whether the judge uses a file."""
    _run.may_have_state = True
    return open(*arguments, **options)


# ---- Exceptions in the judge's threads and tasks ----
#
# If an exception ends a thread, Python prints it and goes on. If one ends a task, the pool
# stores it until someone asks for the result. A judge that crashed in either place would go
# on to accept the solution. So the kit patches threads and pools, and makes such a crash JE.


def _watch_threads() -> None:
    """Makes an exception that ends any thread end the judge."""

    def hook(failure: Any) -> None:
        _on_thread_failure(failure.exc_value)

    # Threads that `_thread` starts report here.
    sys.unraisablehook = hook
    if "threading" in sys.modules or not hasattr(_thread, "_excepthook"):
        import threading

        threading.excepthook = hook
        _watch_tasks()
    else:
        # Importing `threading` takes longer than a tiny case. If the judge imports it
        # later, `threading` copies its hook from `_thread._excepthook`.
        vars(_thread)["_excepthook"] = hook


def _watch_tasks() -> None:
    """Patches each class of task whose module has been imported since the last call."""
    for module, name, watch in _unwatched_classes[:]:
        # While a module is being imported, it may not have its classes yet.
        if hasattr(sys.modules.get(module), name):
            _unwatched_classes.remove((module, name, watch))
            watch(getattr(sys.modules[module], name))


def _watch_futures(future: Any) -> None:
    """Keeps the exception of a `Future` until the judge asks for it or for the result."""
    original_setter = future.set_exception
    original_exception = future.exception

    def set_exception(self: object, exception: BaseException) -> None:
        _run.unseen_failures[self] = exception
        original_setter(self, exception)

    def watched(original_getter: Any) -> Any:
        def getter(self: Any, timeout: float | None = None) -> Any:
            try:
                return original_getter(self, timeout)
            finally:
                # `concurrent.futures.wait` also calls exception(). The judge does not
                # see the result of that call, so the failure still counts as unseen.
                caller_globals = sys._getframe(1).f_globals
                is_wait = (
                    original_getter is original_exception
                    and caller_globals is original_exception.__globals__
                )
                if self.done() and not is_wait:
                    _run.unseen_failures.pop(self, None)

        return getter

    future.set_exception = set_exception
    future.result = watched(future.result)
    future.exception = watched(original_exception)


def _watch_pool_results(result: Any) -> None:
    """Keeps the exception of a pool's result until the judge calls its get()."""
    original_setter = result._set
    original_getter = result.get

    def setter(self: Any, place: int, outcome: tuple[bool, BaseException]) -> None:
        has_succeeded, error = outcome
        if not has_succeeded and not self._error_callback:
            _run.unseen_failures.setdefault(self, error)
        original_setter(self, place, outcome)

    def getter(self: Any, timeout: float | None = None) -> Any:
        try:
            return original_getter(self, timeout)
        finally:
            if self.ready():
                _run.unseen_failures.pop(self, None)

    result._set = setter
    result.get = getter


def _watch_pool_iterators(iterator: Any) -> None:
    """Keeps each exception of a pool's imap() until the judge iterates to it."""
    original_setter = iterator._set
    original_getter = iterator.next

    def setter(self: Any, place: int, outcome: tuple[bool, BaseException]) -> None:
        has_succeeded, error = outcome
        if not has_succeeded:
            _run.unseen_failures[self, id(error)] = error
        original_setter(self, place, outcome)

    def getter(self: Any, timeout: float | None = None) -> Any:
        try:
            return original_getter(self, timeout)
        except Exception as error:
            _run.unseen_failures.pop((self, id(error)), None)
            raise

    iterator._set = setter
    iterator.next = iterator.__next__ = getter


def _watch_event_loops(loop: Any) -> None:
    """Keeps every asyncio task, for `_check_unseen_failures`."""
    original_create_task = loop.create_task

    def create_task(*arguments: Any, **options: Any) -> Any:
        task = original_create_task(*arguments, **options)
        _run.asyncio_tasks.append(task)
        return task

    loop.create_task = create_task


# Each row is a module, a class in it, and the function that patches that class.
_unwatched_classes = [
    ("asyncio.base_events", "BaseEventLoop", _watch_event_loops),
    ("concurrent.futures._base", "Future", _watch_futures),
    ("multiprocessing.pool", "ApplyResult", _watch_pool_results),
    ("multiprocessing.pool", "MapResult", _watch_pool_results),
    ("multiprocessing.pool", "IMapIterator", _watch_pool_iterators),
    ("multiprocessing.pool", "IMapUnorderedIterator", _watch_pool_iterators),
]


def _check_unseen_failures() -> None:
    """Ends with JE if a task has failed, and the judge has not asked for its exception."""
    for error in list(_run.unseen_failures.values()):
        _on_thread_failure(error)
    for task in _run.asyncio_tasks:
        # asyncio sets this flag while a task has an exception that nobody has retrieved.
        if task._log_traceback:
            _on_thread_failure(task.exception())


def _on_thread_failure(error: BaseException) -> None:
    if isinstance(error, SystemExit):
        _check_exit(error)
    elif not isinstance(error, _DrawsComplete):
        _fail_with_exception(error)


def _wait_for_threads() -> None:
    """Waits for the judge's threads, as Python does when it exits.

    A daemon thread could still reject after that, so daemons get one more second. A thread that
    is then still in the judge's code is a mistake.
    """
    threading = sys.modules.get("threading")
    if threading:
        threading._shutdown()
        deadline = time.monotonic() + 1
        for thread in threading.enumerate():
            if thread.daemon and not isinstance(thread, threading._DummyThread):
                thread.join(max(0, deadline - time.monotonic()))
    if not _thread._count():
        return
    # Look for another thread that is still inside the judge's code.
    for thread, innermost in sys._current_frames().items():
        frame: FrameType | None = innermost
        while frame and thread != _thread.get_ident():
            if frame.f_code.co_filename == _run.judge_path:
                mistake = "a thread is still running at the judge's end; join it"
                _finish("JE", mistake, frame.f_lineno)
            frame = frame.f_back
