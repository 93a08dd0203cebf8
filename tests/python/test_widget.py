"""The widget's side in Python. notebook.test.mjs has it in a browser."""

import json
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest
import tensorpane
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from support import CORPUS, eventually, is_alive, nodes_of
from tensorpane import TensorpaneError

LOGS = CORPUS / "tff-fedavg"


@pytest.fixture(autouse=True)
def nothing_is_left():
    yield
    assert nodes_of() == []
    eventually(lambda: not [thread for thread in threading.enumerate() if thread.name.startswith("tensorpane")])


@pytest.fixture
def viewer():
    viewer = tensorpane.show(LOGS, {"logY": True})
    yield viewer
    viewer.close()


@pytest.fixture
def magic(monkeypatch):
    shell = InteractiveShell.instance()
    shell.run_line_magic("load_ext", "tensorpane")
    shown = []
    monkeypatch.setattr("tensorpane._magic.display", shown.append)

    def run(line, **variables):
        shell.user_ns.update(variables)
        shell.run_line_magic("tensorpane", line)
        return shown[-1]

    yield run
    for viewer in shown:
        viewer.close()


def test_it_has_one_process_and_no_port(viewer):
    (node,) = nodes_of()
    assert node.net_connections("inet") == []
    assert isinstance(viewer, tensorpane.Viewer)
    viewer.close()
    assert not is_alive(node)


def test_a_widget_that_no_page_shows_lets_its_process_go(monkeypatch):
    monkeypatch.setattr("tensorpane._relay.PATIENCE", 1)
    tensorpane.show(LOGS)
    (node,) = nodes_of()
    eventually(lambda: not is_alive(node))


def test_a_full_path_works_from_a_deleted_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    viewer = tensorpane.show(LOGS)
    assert len(nodes_of()) == 1
    viewer.close()


def test_the_view_is_whole(viewer):
    assert (viewer.view["logY"], viewer.view["smoothing"], viewer.view["version"]) == (True, "auto", 1)
    viewer.view = {"zoom": (2, 5)}
    assert (viewer.view["logY"], viewer.view["zoom"]) == (False, [2, 5])
    with pytest.raises(ValueError, match="a view has no 'log_y'; its fields are .*logY"):
        viewer.view = {"log_y": True}
    assert viewer.view["zoom"] == [2, 5]


def test_a_view_may_be_a_saved_file(tmp_path, viewer):
    path = tmp_path / "view.json"
    path.write_text(json.dumps(viewer.view))
    other = tensorpane.show(LOGS, path)
    other.close()
    assert other.view == viewer.view


def test_its_state_is_small_and_has_no_logs(viewer):
    state = json.dumps(viewer.get_state())
    assert len(state) < 5000
    assert "fedavg" not in state


def test_what_cannot_be_shown_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("nothing to see\n")
    with pytest.raises(TensorpaneError, match=r"notes\.txt: not a log"):
        tensorpane.show(tmp_path / "notes.txt")
    with pytest.raises(TensorpaneError, match="^in a view, smoothing cannot be 7$"):
        tensorpane.show(LOGS, {"smoothing": 7})
    with pytest.raises(TensorpaneError, match=r"notes\.txt is not a saved view"):
        tensorpane.show(LOGS, tmp_path / "notes.txt")
    with pytest.raises(TensorpaneError, match="reload_interval"):
        tensorpane.show(LOGS, reload_interval=-1)
    with pytest.raises(ValueError, match="a view has no 'colour'"):
        tensorpane.show(LOGS, {"colour": "red"})


def test_the_magic_takes_tensorboards_arguments(magic, capsys):
    flags = (
        "--port 6007 --bind_all --host=localhost --samples_per_plugin scalars=0 --reload_interval=1 --load_fast=false"
    )
    magic("--logdir {logs} --samples_per_plugin '' --logtostderr " + flags + "  # a comment", logs=str(LOGS))
    assert nodes_of()[0].net_connections("inet") == []
    said = capsys.readouterr().err
    assert "--samples_per_plugin is ignored: every point is kept" in said
    assert "--port is ignored: a notebook needs no server" in said


@pytest.mark.parametrize(
    ("line", "message"),
    [("", "name a log directory"), ("--logdri runs", "logdri"), ("--logdir 'runs", "quotation"), ("export runs", "!")],
)
def test_wrong_usage_of_the_magic_is_one_line(magic, line, message):
    with pytest.raises(UsageError, match=message):
        magic(line)


PROGRAM = """
import os, sys, time, tensorpane
viewer = tensorpane.show(sys.argv[1])
# As a data loader's worker does, it keeps the pipes open.
worker = os.fork()
if worker == 0:
    viewer.close()
    print(os.getpid(), flush=True)
    time.sleep(120)
    os._exit(0)
input()
"""


@pytest.mark.parametrize("ending", [None, signal.SIGTERM, signal.SIGKILL])
def test_the_process_ends_with_python(ending):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PROGRAM, LOGS], **pipes) as python:
        worker = psutil.Process(int(python.stdout.readline()))
        try:
            (node,) = nodes_of(python.pid)
            if ending:
                os.kill(python.pid, ending)
            else:
                python.stdin.write(b"\n")
                python.stdin.flush()
            assert python.wait() == -(ending or 0)
            eventually(lambda: not is_alive(node))
        finally:
            worker.kill()


def test_interrupting_a_read_ends_its_process(tmp_path):
    def interrupt():
        (node,) = eventually(nodes_of)
        node.suspend()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        tensorpane.read(LOGS)


def test_a_killed_read_is_a_failure():
    threading.Thread(target=lambda: eventually(nodes_of)[0].kill()).start()
    with pytest.raises(TensorpaneError, match="ended by signal 9") as raised:
        tensorpane.read(LOGS)
    assert raised.value.code == "CRASHED"
