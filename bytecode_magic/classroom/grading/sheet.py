"""nbgrader's mark sheet, with a note beside each mark that may not be what the student earned."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin  # type: ignore[import-untyped]

from .submissions import Submissions

_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "note"),
)


class MarkSheet(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's own quotes nothing, so a comma in a name moves the marks to other columns."""

    def export(self, gradebook: Any) -> None:
        notebooks = {
            assignment.name: [each.name for each in assignment.notebooks]
            for assignment in gradebook.assignments
        }
        submissions = Submissions(self.parent.coursedir, notebooks)
        rows = list(self._rows(gradebook, submissions))
        sheet = Path(self.to or "grades.csv")
        self.log.info(f"Exporting grades to {sheet}")
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, _COLUMNS, lineterminator="\n")
            writer.writeheader()
            writer.writerows(rows)
        for row in rows:
            if row["note"]:
                self.log.warning(f"Look at {row['student_id']}, {row['assignment']}: {row['note']}")
        for path in submissions.ownerless():
            self.log.warning(f"Look at {path}: it is in no student's folder, so it is not marked.")

    def _rows(self, gradebook: Any, submissions: Submissions) -> Iterator[dict[str, object]]:
        known = {student.id: student for student in gradebook.students}
        # The gradebook has never heard of somebody whose only file is in the wrong place.
        students = [*known, *(each for each in submissions.students() if each not in known)]
        for assignment in gradebook.assignments:
            if not _chosen(assignment.name, self.assignment):
                continue
            marked = {each.student_id: each for each in assignment.submissions}
            for student in (each for each in students if _chosen(each, self.student)):
                note = " Also, ".join(submissions.notes(student, assignment.name))
                if note or student in known:
                    yield {
                        "assignment": assignment.name,
                        "duedate": assignment.duedate,
                        "student_id": student,
                        **_person(known.get(student)),
                        **_marks(marked.get(student)),
                        "max_score": assignment.max_score,
                        "note": note,
                    }


def _chosen(name: str, choice: list[object]) -> bool:
    return not choice or name in map(str, choice)


def _person(student: Any) -> dict[str, object]:
    return {key: getattr(student, key, None) for key in ("last_name", "first_name", "email")}


def _marks(submission: Any) -> dict[str, object]:
    if submission is None:
        return dict.fromkeys(("raw_score", "late_submission_penalty", "score"), 0.0)
    return {
        "timestamp": submission.timestamp,
        "raw_score": submission.score,
        "late_submission_penalty": submission.late_submission_penalty,
        "score": max(0.0, submission.score - submission.late_submission_penalty),
    }
