import re
import signal
import subprocess
import sys
import sysconfig
from importlib import metadata, resources
from pathlib import Path

import pytest

import focalis
from support import COMMAND, PATIENCE, ROOT, start_python

MAIN_JOB = """
import sys
before = set(sys.modules)
import focalis
assert focalis.Pipeline()("Aspirin").mentions
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""


def test_the_main_job_needs_no_other_package():
    assert start_python(MAIN_JOB).communicate() == ("focalis\n", "")
    assert all("extra ==" in requirement for requirement in metadata.requires("focalis"))


def test_the_types_are_installed():
    assert {"py.typed", "_native.pyi"} <= {file.name for file in resources.files(focalis).iterdir()}


def test_the_console_script_is_the_command():
    script = Path(sysconfig.get_path("scripts"), "focalis")
    version = subprocess.check_output([script, "--version"], text=True)
    assert version.split() == ["focalis", focalis.__version__]
    assert focalis.__version__ == metadata.version("focalis")


def test_the_exit_status_is_the_commands():
    for words, status in [(["convert", "absent.xml"], 1), (["frobnicate"], 2)]:
        done = subprocess.run([*COMMAND, *words], capture_output=True, text=True)
        assert done.returncode == status and done.stderr.startswith("error: ")


def test_ctrl_c_ends_the_command():
    # A test run in the background would pass on that the signal is ignored.
    program = (
        "import runpy, signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        " runpy.run_module('focalis', run_name='__main__')"
    )
    words = [sys.executable, "-c", program, "convert", "-"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as child:
        try:
            # More than a pipe holds, so that the command has begun when this returns.
            child.stdin.write(b'{"text": "knee"}\n' * 100_000)
            child.stdin.flush()
            child.send_signal(signal.SIGINT)
            assert child.wait(PATIENCE) == -signal.SIGINT
        finally:
            child.kill()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples_print_what_it_says(page, capsys):
    for folder in ("examples", "fixtures"):
        Path(folder).symlink_to(ROOT / folder)
    examples = re.findall(
        r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", (ROOT / page).read_text(), re.DOTALL
    )
    assert examples
    names = {}
    for code, printed in examples:
        exec(code, names)
        assert capsys.readouterr().out == printed
