"""rows.py TABLE: each row's line of assembly must give its bytes, or an error where the row says so."""
import re
import subprocess
import sys

wrong = 0
with open(sys.argv[1]) as table:
    rows = [line.split("\t") for line in table if not line.startswith("#")]
for target, assembly, expected, _ in rows:
    done = subprocess.run(["wavecc", "as", f"-mcpu={target}", "--show-encoding", "-"], input=assembly,
                          capture_output=True, text=True)
    refused = done.returncode == 1 and not done.stdout and re.match(r"<stdin>:1:\d+: error: ", done.stderr)
    encoding = done.stdout.partition("encoding:")[2]
    found = "error" if refused else " ".join(re.findall(r"0x(..)", encoding))
    if found != expected:
        print(f"{target}: {assembly}: expected {expected}, found {found} {done.stderr}")
        wrong += 1
print(f"{len(rows) - wrong} of {len(rows)} rows hold")
sys.exit(wrong > 0 or not rows)
