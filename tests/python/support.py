import json
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
CORPUS = FIXTURES / "corpus/logs"


def write_run(folder, rows="step,loss\n0,4\n1,2\n", config=None):
    folder.mkdir(parents=True)
    (folder / "metrics.csv").write_text(rows, encoding="utf-8")
    if config is not None:
        (folder / "config.json").write_text(json.dumps(config))
    return folder


def nodes_of(pid=None):
    """The package's living processes below this one."""
    return [child for child in psutil.Process(pid).children(recursive=True) if is_alive(child) and is_ours(child)]


def is_ours(process):
    return process.cmdline()[-1].endswith("python.js")


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
