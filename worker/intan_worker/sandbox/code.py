"""An own algorithm's file, unpacked into a sandbox and asked questions through the file protocol."""

import ast
import json
import re
import shutil
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from intan.arrays import save_array
from intan.messages import Message, Refusal, phrase
from intan.own_algorithms.description import with_printed
from intan.own_algorithms.exchange import OUTPUT_FILE, SCORES_FILE, Answer, Question
from intan_app.core.settings import SandboxKind
from intan_app.work.own_algorithms.access import NO_SANDBOX
from intan_app.work.own_algorithms.manifest import Manifest, class_manifest, program_manifest, unpack
from intan_worker.sandbox.box import INSIDE, Box, Unavailable
from intan_worker.sandbox.watch import Ending, Limits

HARNESS = str(INSIDE / "harness.py")
HARNESS_IMPORTS = ("numpy.random", "inspect", "pkgutil", "random")
LIBRARIES = re.compile(r"(numpy|scipy|sklearn|pandas|numba)(\.[a-z]\w*)?(?=\.|$)")
PROTOCOL_FILES = ("train.csv", "classes.csv", "test.csv", OUTPUT_FILE, SCORES_FILE, "failure.txt")
LONGEST_NAME = 60  # In letters; a file system counts bytes.
BYTES_PER_VALUE = 64
SPARE_BYTES = 2**20
OUT_OF_MEMORY = re.compile(r"MemoryError|Out of memory|Cannot allocate memory|bad_alloc", re.IGNORECASE)
OUT_OF_REACH = re.compile(r"Permission denied|No such file|Read-only file|name resolution|not implemented")

REACHED_OUT = phrase(
    "upload_out_of_reach",
    "{failure} Uploaded code has no network, and no files but its own folder and the installed programs.",
)
RAISED = phrase("upload_raised", "{method} failed with {cause}.")
EXITED = phrase("upload_exited", "{method} exited with status {status}. Expected an answer and status 0.")
EXITED_SAYING = phrase(
    "upload_exited_saying",
    "{method} exited with status {status}, after printing {cause:q}. Expected an answer and status 0.",
)
CRASHED = phrase("upload_crashed", "{method} crashed before it gave an answer: {signal}.")
ENDED_ON_IMPORT = phrase(
    "upload_ended_on_import", "{method} exited while it was being imported. Expected it to define a class."
)
BREACHES = {
    "time": phrase(
        "upload_over_time",
        "{method} was stopped at the time limit of {limit} s per fit (INTAN_SANDBOX_SECONDS).",
    ),
    "memory": phrase(
        "upload_over_memory",
        "{method} was stopped at the memory limit of {limit} MB (INTAN_SANDBOX_MEMORY_BYTES).",
    ),
    "processes": phrase(
        "upload_over_processes",
        "{method} was stopped at the limit of {limit} processes and threads (INTAN_SANDBOX_PROCESSES).",
    ),
    "disk": phrase(
        "upload_over_disk",
        "{method} was stopped at the disk limit of {limit} MB (INTAN_SANDBOX_DISK_BYTES) or 5,000 files.",
    ),
    "output": phrase(
        "upload_over_output",
        "{method} was stopped at the limit of {limit} KB of printed output (INTAN_SANDBOX_OUTPUT_BYTES).",
    ),
}


class Code:
    def __init__(
        self, kind: SandboxKind, limits: Limits, folder: Path, source: Path, filename: str, title: Message
    ) -> None:
        self.title, self.printed = title, ""
        self._box = Box(kind, folder, limits)
        self._program: Manifest | None = None
        self._filename = filename[-LONGEST_NAME:]
        if filename.lower().endswith(".zip"):
            unpack(source, self._box.code, limits.disk_bytes)
            self._program = program_manifest(self._box.code)
        else:
            shutil.copyfile(source, self._box.code / self._filename)
            self._box.preload = [*HARNESS_IMPORTS, *_libraries_in(source)]

    def close(self) -> None:
        self._box.stop()

    def manifest(self) -> Manifest:
        if self._program:
            return self._program
        with self._fold():
            self._run([HARNESS, "describe", self._filename])
            described = self._box.read("description.json", SPARE_BYTES)
        if described is None:
            raise Refusal(ENDED_ON_IMPORT(method=self.title))
        return class_manifest(described)

    def answer(self, question: Question) -> Answer:
        arrays = {"train": question.train, "classes": question.classes, "test": question.test}
        given = {name: array for name, array in arrays.items() if array is not None}
        with self._fold() as work:
            if self._program:
                for name, array in given.items():
                    np.savetxt(work / f"{name}.csv", array, "%.17g", delimiter=",")
                values = {"seed": question.seed, **question.params}
                command = [
                    *self._program.command,
                    *(f"{name}={_spelt(each)}" for name, each in values.items()),
                ]
            else:
                for name, array in given.items():
                    save_array(work / f"{name}.npy", array)
                kind = {"task": question.algorithm.task, "scores": question.algorithm.scores}
                asked = kind | {"seed": question.seed, "params": question.params}
                (work / "question.json").write_text(json.dumps(asked))
                command = [HARNESS, "answer", self._filename]
            seconds, room = self._run(command).seconds, _room_for_answer(question)
            output, scores = (self._box.read(name, room) for name in (OUTPUT_FILE, SCORES_FILE))
            return Answer(self.title, output, scores, seconds, self.printed)

    @contextmanager
    def _fold(self) -> Iterator[Path]:
        """A working folder that holds nothing but links to the read-only code."""
        for path in self._box.code.iterdir():
            if path.name not in PROTOCOL_FILES:  # Left in the zip from the author's own trials.
                (self._box.work / path.name).symlink_to(path)
        try:
            yield self._box.work
        finally:
            self._box.clear()

    def _run(self, command: Sequence[str]) -> Ending:
        try:
            ending = self._box.run(command)
        except Unavailable as error:
            raise Refusal(NO_SANDBOX(cause=str(error))) from error
        self.printed = ending.printed
        if ending.breach or ending.status != 0:
            raise Refusal(with_printed(self._failure(ending), ending.printed))
        return ending

    def _failure(self, ending: Ending) -> Message:
        raised, breach, limits = self._box.read("failure.txt", 1000), ending.breach, self._box.limits
        cause = raised or " ".join(ending.printed[-400:].split())
        if not breach and OUT_OF_MEMORY.search(cause):
            breach = "memory"
        if not breach and ending.status == -signal.SIGXFSZ:
            breach = "disk"
        if breach:
            limit = {
                "time": limits.seconds,
                "memory": limits.memory_bytes / 2**20,
                "processes": limits.processes,
                "disk": limits.disk_bytes / 2**20,
                "output": limits.output_bytes / 2**10,
            }
            return BREACHES[breach](method=self.title, limit=limit[breach])
        if raised:
            failure = RAISED(method=self.title, cause=cause)
        elif ending.status is not None and ending.status < 0:
            failure = CRASHED(method=self.title, signal=signal.strsignal(-ending.status))
        else:
            exited = EXITED_SAYING if cause else EXITED
            failure = exited(method=self.title, status=ending.status, cause=cause)
        return REACHED_OUT(failure=failure) if OUT_OF_REACH.search(cause) else failure


def _libraries_in(source: Path) -> list[str]:
    """The scientific libraries that the file imports, found without running it."""
    names = []
    # The sandbox will say what is wrong.
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names += [parent + alias.name for alias in node.names]
    return sorted({found[0] for name in names if (found := LIBRARIES.match(name))})[:100]


def _room_for_answer(question: Question) -> int:
    """More bytes than any right answer has."""
    tested = 0 if question.test is None else len(question.test)
    classes = (
        1 if question.classes is None or question.algorithm.scores == "none" else question.classes.max() + 1
    )
    return SPARE_BYTES + BYTES_PER_VALUE * (sum(question.train.shape) + tested * int(classes))


def _spelt(value: Any) -> str:
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)
