"""Run a submission to its end, whatever its cells do to the kernel."""

import re
import sys
from typing import Any

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpecManager
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.preprocessors import Execute  # type: ignore[import-untyped]

from .. import masters
from .remarks import remark
from .sparing import Plan, definitions_in, plan_for


class _RunawayError(Exception):
    """The kernel is of no more use. The argument completes the sentence "This cell ..."."""


class PersistentExecute(Execute):  # type: ignore[misc]
    """If a cell costs the kernel, the notebook starts again with less of that cell in it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        self._student = resources["nbgrader"]["student"]
        self._written_on = str(nb.metadata.get("language_info", {}).get("version", ""))
        self._is_lesson = masters.lesson_name(nb) is not None
        self._plans = [plan_for(cell) for cell in nb.cells]
        self._stopped: dict[int, str] = {}
        while True:
            try:
                super().preprocess(nb, resources)
            except _RunawayError as error:
                self._cut_down(self._index, str(error))
            else:
                return nb, resources

    def create_kernel_manager(self) -> Any:
        if not self._is_lesson:
            return super().create_kernel_manager()
        # The teacher's "python3" may be an interpreter that lacks this package. With no folders to
        # search, the name means the one that is running.
        self.km = self.kernel_manager_class(
            kernel_name=NATIVE_KERNEL_NAME,
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            config=self.config,
        )
        # A kernel that is stuck would ignore a request to stop.
        self.shutdown_kernel = "immediate"
        if (extension := f"--ext={__package__}.kernel") not in self.extra_arguments:
            self.extra_arguments.append(extension)
        return self.km

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, index: int
    ) -> tuple[NotebookNode, Any]:
        if cell.cell_type != "code":
            return cell, resources
        self._index, plan, written = index, self._plans[index], cell.source
        cell.source, cell.outputs = plan.source, []
        try:
            super().preprocess_cell(cell, resources, index)
        except CellTimeoutError:
            raise _RunawayError("ran for too long and could not be interrupted") from None
        except DeadKernelError:
            raise _RunawayError("stopped Python") from None
        finally:
            cell.source = written
        errors = {output.ename for output in cell.outputs if output.output_type == "error"}
        if "MemoryError" in errors and index not in self._stopped:
            raise _RunawayError("used up the memory")
        if "SyntaxError" in errors and cell.metadata.get("nbgrader", {}).get("solution"):
            self._warn_if_newer()
        self._annotate(cell, plan, self._stopped.get(index))
        return cell, resources

    def _cut_down(self, index: int, reason: str) -> None:
        self.log.warning(f"Cell {index + 1} of {self._student} {reason}. Starting again.")
        again = index in self._stopped or _is_test(self.nb.cells[index])
        kept = "" if again else definitions_in(self._plans[index].source)
        self._plans[index] = Plan(kept, "Only its definitions were run." if kept else "")
        self._stopped[index] = f"This cell {reason}."

    def _annotate(self, cell: NotebookNode, plan: Plan, stopped: str | None) -> None:
        if _is_test(cell):
            # nbgrader takes any stderr for a failure, even a late warning from another cell.
            for output in cell.outputs:
                if output.output_type == "stream":
                    output.name = "stdout"
        if stopped:
            cell.outputs.append(
                new_output("error", ename="Stopped", evalue=stopped, traceback=[stopped])
            )
        if plan.note:
            cell.outputs.append(new_output("stream", name="stdout", text=f"{plan.note}\n"))

    def _warn_if_newer(self) -> None:
        version = tuple(map(int, re.findall(r"\d+", self._written_on)[:2]))
        if version > sys.version_info[:2]:
            text = (
                "an answer has a SyntaxError here, but it was written on Python "
                f"{self._written_on}, which may allow it."
            )
            remark(self.nb, self.log, self._student, text)


def _is_test(cell: NotebookNode) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    return bool(flags.get("grade") and not flags.get("solution"))
