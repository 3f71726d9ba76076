"""What marking has to tell the teacher. It is kept in the marked notebook, for the mark sheet."""

import hashlib
import json
from logging import Logger
from pathlib import Path

from nbformat import NotebookNode

_KEY = "bytecode_magic"


def begin(notebook: NotebookNode, submitted: Path) -> None:
    notebook.metadata[_KEY] = {"submitted": _digest(submitted), "remarks": []}


def remark(notebook: NotebookNode, log: Logger, student: str, text: str) -> None:
    """`text` completes the sentence "Look at STUDENT: ..."."""
    remarks = notebook.metadata.setdefault(_KEY, {}).setdefault("remarks", [])
    if text not in remarks:
        remarks.append(text)
        log.warning(f"Look at {student}: {text}")


def remarks_on(marked: Path, submitted: Path) -> list[str]:
    kept = json.loads(marked.read_bytes())["metadata"].get(_KEY, {})
    if submitted.is_file() and kept.get("submitted") not in (None, _digest(submitted)):
        return ["these marks are for an earlier file. Run autograde again with --force."]
    return list(kept.get("remarks", ()))


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
