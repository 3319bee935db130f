"""How lit runs each kind of test file. lit.cfg.py lists the kinds."""
import os
import subprocess

import lit.formats
import lit.Test
import lit.TestRunner


def is_unit(path_in_suite):
    return path_in_suite[0] == "unit"


def run_unit_file(test):
    """Runs the Criterion suite that is named after the file."""
    area = test.path_in_suite[1]
    suite = os.path.splitext(test.path_in_suite[-1])[0]
    program = os.path.join(test.suite.exec_root, "unit", area, "units")
    command = [program, "--jobs=1", "--verbose", f"--filter={suite}/*"]
    done = subprocess.run(command, env=test.config.environment, cwd=os.path.dirname(test.suite.source_root),
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    output = "".join(line for line in done.stdout.splitlines(True)
                     if not line.startswith(("[RUN ]", "[PASS]", "[SKIP]")))
    if done.returncode == 0 and "[PASS]" not in done.stdout:
        return lit.Test.Result(lit.Test.FAIL, f"no test is declared as Test({suite}, ...)\n")
    return lit.Test.Result(lit.Test.FAIL if done.returncode else lit.Test.PASS, output)


class WaveccTest(lit.formats.ShTest):
    def __init__(self):
        super().__init__(execute_external=True)

    def getTestsForPath(self, suite, path_in_suite, lit_config, config):
        if path_in_suite[-1].endswith(".c"):
            with open(suite.getSourcePath(path_in_suite), errors="replace") as file:
                if ("Test(" if is_unit(path_in_suite) else "RUN:") not in file.read():
                    return []
        return super().getTestsForPath(suite, path_in_suite, lit_config, config)

    def execute(self, test, lit_config):
        if is_unit(test.path_in_suite):
            return run_unit_file(test)
        default = []
        if test.getSourcePath().endswith(".amber"):
            with open(test.getSourcePath(), "rb") as file:
                if b"RUN:" not in file.read():
                    default = ["wavecc check --verify %s", "wavecc check --verify -O0 %s"]
        return lit.TestRunner.executeShTest(test, lit_config, True, preamble_commands=default)
