"""How lit runs each kind of test file. lit.cfg.py lists the kinds."""
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner

HANG_SECONDS = 600
AMBER_COMMANDS = ["wavecc check --verify %s", "wavecc check --verify -O0 %s"]


def is_unit(path_in_suite):
    return path_in_suite[0] == "unit"


def run(test, command, folder):
    """Returns whether the command succeeded, and all that it printed."""
    with subprocess.Popen(command, env=test.config.environment, cwd=folder, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                          start_new_session=True) as child:
        try:
            output = child.communicate(timeout=HANG_SECONDS)[0]
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return False, f"{child.communicate()[0]}\nstopped after {HANG_SECONDS} seconds\n"
    return child.returncode == 0, output


def run_unit_file(test):
    """Runs the Criterion suite that is named after the file."""
    suite = Path(test.path_in_suite[-1]).stem
    program = Path(test.suite.exec_root, "unit", test.path_in_suite[1], "units")
    command = [program, "--jobs=1", "--verbose", f"--filter={suite}/*"]
    passed, output = run(test, command, Path(test.suite.source_root).parent)
    if passed and "[PASS]" not in output:
        return False, f"no test is declared as Test({suite}, ...)\n"
    return passed, re.sub(r"(?m)^\[(RUN |PASS|SKIP)\].*\n", "", output)


def run_commands(test, commands):
    """lit's own script joins the lines with &&, under which bash overlooks a failure inside a loop."""
    folder, scratch = lit.TestRunner.getTempPaths(test)
    substitutions = lit.TestRunner.getDefaultSubstitutions(test, folder, scratch)
    script = ["set -e -o pipefail"]
    features = dict.fromkeys(test.config.available_features, True)
    for command in lit.TestRunner.applySubstitutions(commands, substitutions, features):
        command = re.sub(r"^%dbg\(.*?\)\s*", "", command)
        script += [f"printf '+ %s\\n' {shlex.quote(command)}", command, "[ $? = 0 ]"]
    os.makedirs(folder, exist_ok=True)
    Path(f"{scratch}.script").write_text("\n".join(script))
    return run(test, ["bash", f"{scratch}.script"], Path(folder).parent)


class WaveccTest(lit.formats.FileBasedTest):
    def getTestsForPath(self, suite, path_in_suite, lit_config, config):
        path = Path(suite.getSourcePath(path_in_suite))
        if path.suffix == ".c" and (b"Test(" if is_unit(path_in_suite) else b"RUN:") not in path.read_bytes():
            return []
        return super().getTestsForPath(suite, path_in_suite, lit_config, config)

    def execute(self, test, lit_config):
        if is_unit(test.path_in_suite):
            passed, output = run_unit_file(test)
        else:
            is_amber = test.getSourcePath().endswith(".amber")
            commands = lit.TestRunner.parseIntegratedTestScript(test, require_script=not is_amber)
            if isinstance(commands, lit.Test.Result):
                return commands
            passed, output = run_commands(test, commands or AMBER_COMMANDS)
        return lit.Test.Result(lit.Test.PASS if passed else lit.Test.FAIL, output)
