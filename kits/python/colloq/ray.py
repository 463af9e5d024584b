"""Grading on a Ray cluster whose nodes share no disk. It needs `pip install colloq[ray]`.

Each pair of a problem and a solution is one task. The caller packs the files that the pair
needs. A node unpacks them under a temporary root folder and runs the command there. It then
rewrites the paths in the records, so that they are those of the caller's machine.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import tempfile
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _calls, _flags, _parcel
from ._command import Error, Interrupted, find_command
from ._parcel import PackedFile
from ._results import Collector, Result, json_line
from ._source import REFERENCE, Path, Program, SolutionArgument, Source
from ._texts import TextSaver, out_folder

try:
    import ray
except ModuleNotFoundError as error:
    raise ImportError("colloq.ray needs Ray: pip install 'colloq[ray]'") from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["grade"]

# The most pairs that are under way at once. This bounds what Ray has to hold.
_MAX_PENDING = 1000
# How many times Ray runs a task again, after it has lost its worker or was interrupted.
_RETRIES = 5
# The most bytes of saved files that a node sends back for one pair.
_MAX_BYTES_BACK = 16 << 20
# The keywords whose values are paths.
_PATH_FLAGS = ("input", "generator", "checker", "reference", "include", "with_")
# The fields of a record that hold the path of a saved file.
_SAVED_FILE_FIELDS = ("input", "transcript", "stderr_file", "judge_stderr_file")
# A program in one file may include files with these extensions from its folder.
_HEADER_EXTENSIONS = (".h", ".hpp", ".hh", ".inc")


class _Task(NamedTuple):
    """What a node needs to judge one pair. Its paths are those of the caller's machine."""

    call_id: str
    """A name that tells this call of `grade` from every other."""
    working_folder: str
    command: str
    """The path of the `colloq` command."""
    judge: str
    solution: str | None
    """None for the reference solver."""
    flags: dict[str, object]
    problem: tuple[int, Any]
    """The problem's number, and a reference to its files, which a node fetches only once."""
    solution_files: list[PackedFile]


class _Pending(NamedTuple):
    """A pair that has been sent to the cluster."""

    judge: str
    solution: str
    reference: Any
    """Ray's reference to the outcome, or the `Error` that kept the pair from being sent."""


class _Outcome(NamedTuple):
    """What a node sends back: the records, the lines of stderr, and the saved files."""

    jsonl: str
    notes: list[str]
    files: list[PackedFile]


def grade(
    pairs: Iterable[tuple[Program, SolutionArgument]],
    *,
    files: Iterable[Path] = (),
    on_result: Callable[[Result], object] | None = None,
    **flags: Unpack[_flags.RunFlags],
) -> list[Result]:
    """Does `run(problem, solution, **flags)` for each pair, and gives the results in order.

    `files` names what else the problems need. `on_result` gets each result, in order, as soon as
    it is known. A pair that cannot be judged has the verdict None, and the cause as its message.
    """
    _flags.check_keywords("run", flags)
    _calls.check_input_not_empty(flags)
    for name in ("command", "report", "junit", "csv"):
        if flags.get(name):
            raise Error(f"`{name}` is for one machine; `colloq report` merges results")
    if not ray.is_initialized():
        raise Error("call ray.init() first; colloq starts no cluster of its own")
    with closing(TextSaver(flags)) as texts:
        sender = _Sender(files, texts.with_paths({"jobs": 1, **flags}), texts)
        return _grade_all(pairs, sender, on_result)


def _grade_all(
    pairs: Iterable[tuple[Program, SolutionArgument]],
    sender: _Sender,
    on_result: Callable[[Result], object] | None,
) -> list[Result]:
    results: list[Result] = []
    waiting: deque[_Pending] = deque()

    def take_next() -> None:
        results.append(_receive(*waiting[0], sender.texts))
        waiting.popleft()
        if on_result:
            on_result(results[-1])

    try:
        for judge, solution in pairs:
            waiting.append(sender.send(sender.texts.program(judge, "judge"), solution))
            if len(waiting) >= _MAX_PENDING:
                take_next()
        while waiting:
            take_next()
    finally:
        running = [
            pair.reference for pair in waiting if not isinstance(pair.reference, Error)
        ]
        _clean_up(sender.call_id, running)
    return results


class _Sender:
    """Packs the files of each pair, and starts its task."""

    def __init__(
        self, files: Iterable[Path], flags: Mapping[str, object], texts: TextSaver
    ) -> None:
        self.texts = texts
        self.call_id = f"colloq-ray-{uuid.uuid4().hex}"
        self._flags = flags
        self._problems: dict[str, tuple[int, Any]] = {}
        named = [
            path for name in _PATH_FLAGS for path in _flags.values_of(flags.get(name))
        ]
        self._common_paths = [
            _flags.to_text(path) for path in ["colloq.toml", *files, *named]
        ]
        self._remote = ray.remote(_judge_on_node).options(
            num_cpus=flags["jobs"] or 1,
            max_retries=_RETRIES,
            retry_exceptions=[Interrupted],
        )

    def send(self, judge: str, solution: SolutionArgument) -> _Pending:
        if solution is REFERENCE:
            name = REFERENCE.value
        else:
            name = "" if isinstance(solution, Source) else _flags.to_operand(solution)
        try:
            paths, flags = _calls.save_sources([solution], self._flags, self.texts)
            path = paths[0] if paths else None
            name = path or name
            problem = self._problem(judge)
            # For a sandboxed solution, the files beside it are not sent and links are not
            # followed. Otherwise an import or a link could get it any file of this machine.
            is_trusted = not flags.get("sandbox")
            if is_trusted and path:
                paths = _with_imports(path)
            solution_files = _parcel.pack(paths, follows_links=is_trusted)
        except Error as error:
            return _Pending(judge, name, error)
        task = _Task(
            call_id=self.call_id,
            working_folder=os.getcwd(),
            command=find_command(),
            judge=judge,
            solution=path,
            flags=flags,
            problem=problem,
            solution_files=solution_files,
        )
        return _Pending(judge, name, self._remote.remote(task))

    def _problem(self, judge: str) -> tuple[int, Any]:
        """Numbers a problem and puts its files in Ray's store, the first time that it is used."""
        if judge not in self._problems:
            paths = []
            for path in [judge, *self._common_paths]:
                paths += _with_companions(path)
            if self._flags.get("sandbox") and not self._flags.get("trust_judge"):
                _parcel.refuse_links_out(judge)
            reference = ray.put(_parcel.pack(dict.fromkeys(paths)))
            self._problems[judge] = (len(self._problems), reference)
        return self._problems[judge]


def _files_beside(path: str, is_wanted: Callable[[str], bool]) -> list[str]:
    """The paths in a file's folder whose names are wanted. A folder has none beside it."""
    folder = os.path.dirname(path) or "."
    names = os.listdir(folder) if os.path.isfile(path) else []
    return [os.path.join(folder, name) for name in names if is_wanted(name)]


def _with_companions(path: str) -> list[str]:
    """A file of the judge's, what it imports, and the files with its stem, such as its answer."""
    stem = os.path.splitext(os.path.basename(path))[0]
    namesakes = _files_beside(path, lambda name: os.path.splitext(name)[0] == stem)
    return [*_with_imports(path), *namesakes]


def _with_imports(path: str) -> list[str]:
    """A file, with the headers beside it and the modules there that it imports, at any depth."""
    found = [path]
    # The list grows as it is read.
    for source in found:
        if source.endswith(".py"):
            is_imported = _importable_names(source).__contains__
            found += set(_files_beside(source, is_imported)) - set(found)
    return found + _files_beside(path, lambda name: name.endswith(_HEADER_EXTENSIONS))


def _importable_names(path: str) -> set[str]:
    """The names of the files and folders that a Python file may import."""
    with suppress(OSError), open(path, errors="replace") as file:
        imports = re.findall(r"(?m)^\s*(?:import|from)\s(.*)", file.read())
        words = re.findall(r"\w+", " ".join(imports))
        return {*words, *(word + ".py" for word in words)}
    return set()


def _root_on_node(call_id: str) -> str:
    """The folder under which this node unpacks the caller's files.

    Its name holds the node's id, because two nodes may be on one machine.
    """
    node = ray.get_runtime_context().get_node_id()[:12]
    return os.path.join(os.path.realpath(tempfile.gettempdir()), f"{call_id}-{node}")


def _judge_on_node(task: _Task) -> _Outcome:
    """Unpacks the files of a pair, and runs the command on them."""
    root = _root_on_node(task.call_id)
    os.makedirs(root, 0o700, exist_ok=True)
    number, reference = task.problem
    # If the marker exists, an earlier task on this node has unpacked the problem.
    marker = os.path.join(root, f".problem-{number}")
    if not os.path.exists(marker):
        _parcel.unpack(ray.get(reference), root)
        open(marker, "w").close()
    # A `PackedFile` whose contents are None is a folder, so this makes the working folder.
    _parcel.unpack(
        [PackedFile(task.working_folder, None, 0), *task.solution_files], root
    )

    def on_node(path: object) -> str:
        text = _flags.to_text(path)
        return root + text if os.path.isabs(text) else text

    # Each task saves into a folder of its own, so that its files cannot be mixed up with another's.
    saved = tempfile.mkdtemp(dir=root, prefix=".saved-")
    paths = {
        name: list(map(on_node, _flags.values_of(task.flags.get(name))))
        for name in _PATH_FLAGS
    }
    flags = {**task.flags, **paths, "out": saved}
    try:
        solutions: list[SolutionArgument] = [
            REFERENCE if task.solution is None else on_node(task.solution)
        ]
        result = _calls.call(
            "run",
            on_node(task.judge),
            solutions,
            flags,
            None,
            root + task.working_folder,
        )
        return _outcome_for_caller(result, task, root, saved)
    except Error as error:
        raise type(error)(str(error).replace(root, "")) from None
    finally:
        shutil.rmtree(saved, ignore_errors=True)


def _outcome_for_caller(result: Result, task: _Task, root: str, saved: str) -> _Outcome:
    """Rewrites the records with the caller's paths, and packs the saved files that fit."""
    out = out_folder(task.flags)
    # The saved files always go under a folder named `.colloq`. A folder with another name
    # may hold the user's own files, which must not be replaced.
    if ".colloq" not in os.path.normpath(out).split(os.sep):
        out = os.path.join(out, ".colloq")
    replacements = [(saved, out), (root, ""), (find_command(), task.command)]
    if not task.flags.get("out"):
        replacements.insert(0, (f" --out {saved}", ""))

    def with_caller_paths(value: object) -> Any:
        if not isinstance(value, str):
            return value
        for old, new in replacements:
            value = value.replace(old, new)
        return value

    records = [json.loads(line) for line in result.jsonl.split("\n") if line]
    files = []
    bytes_left = _MAX_BYTES_BACK
    # The files of failures go first, in case not all fit.
    for record in sorted(records, key=lambda record: record["verdict"] == "AC"):
        for name in _SAVED_FILE_FIELDS:
            path = record.get(name) or ""
            if path.startswith(saved) and os.path.getsize(path) <= bytes_left:
                bytes_left -= os.path.getsize(path)
                files.append(
                    _parcel.pack([path])[0]._replace(path=with_caller_paths(path))
                )
            elif path.startswith(saved):
                record[name] = None
    lines = (
        json_line({name: with_caller_paths(value) for name, value in record.items()})
        for record in records
    )
    return _Outcome("".join(lines), list(map(with_caller_paths, result.notes)), files)


def _receive(judge: str, solution: str, reference: Any, texts: TextSaver) -> Result:
    """Waits for a pair's outcome, and saves its files. An error becomes a result with no
    verdict.
    """
    try:
        if isinstance(reference, Error):
            raise reference
        outcome: _Outcome = ray.get(reference)
    except (Error, ray.exceptions.RayError) as error:
        summary: dict[str, object] = {
            "type": "summary",
            "judge": judge,
            "solution": solution,
            "verdict": None,
            "message": str(getattr(error, "cause", error)),
            "cases": 0,
            "passed": 0,
            "groups": [],
            "warnings": [],
        }
        outcome = _Outcome(json_line(summary), notes=[], files=[])
    try:
        _parcel.unpack(outcome.files, "")
    except OSError as error:
        outcome.notes.append(f"note: cannot save the files of {solution}: {error}")
    collector = Collector()
    for line in outcome.jsonl.split("\n")[:-1]:
        record = texts.lasting(json.loads(line))
        collector.add(json_line(record), record)
    result = collector.result(outcome.notes)
    assert result, "every outcome ends in a summary"
    return result


def _remove_root(call_id: str) -> None:
    shutil.rmtree(_root_on_node(call_id), ignore_errors=True)


def _clean_up(call_id: str, unfinished: list[Any]) -> None:
    """Stops what is still running, and has each node remove its copies."""
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    with suppress(ray.exceptions.RayError):
        for reference in reversed(unfinished):
            ray.cancel(reference)
        ray.wait(unfinished, num_returns=len(unfinished), timeout=30)
        all_nodes = ray.nodes()  # type: ignore[no-untyped-call]
        nodes = [node["NodeID"] for node in all_nodes if node["Alive"]]
        strategies = [
            NodeAffinitySchedulingStrategy(node, soft=False) for node in nodes
        ]
        remote = ray.remote(_remove_root)
        removals = [
            remote.options(num_cpus=0, scheduling_strategy=strategy).remote(call_id)
            for strategy in strategies
        ]
        ray.wait(removals, num_returns=len(removals), timeout=30)
