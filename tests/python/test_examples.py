import re

import nbclient
import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from support import CORPUS, ROOT


def executed(notebook, folder):
    return nbclient.execute(notebook, cwd=str(folder), timeout=120)


def test_the_example_notebook_runs_without_a_page(tmp_path):
    notebook = nbformat.read(ROOT / "examples/notebook.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook = executed(notebook, tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("application/vnd.jupyter.widget-view+json" in output.get("data", {}) for output in outputs) == 2
    assert not [output for output in outputs if output.get("name") == "stderr"]
    assert len(nbformat.writes(notebook)) < 30_000


def test_the_manual_runs(tmp_path):
    (tmp_path / "runs").symlink_to(CORPUS / "lightning")
    blocks = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )
    assert len(blocks) >= 3
    notebook = executed(new_notebook(cells=[new_code_cell(block) for block in blocks]), tmp_path)
    assert notebook.cells[-1].execution_count == len(blocks)
