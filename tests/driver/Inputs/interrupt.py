"""interrupt.py pipe|kill COMMAND...: runs it with a closed pipe for output, or kills it at many moments."""
import os
import subprocess
import sys
import time
from pathlib import Path

mode, *command = sys.argv[1:]
if mode == "pipe":
    reader, writer = os.pipe()
    os.close(reader)
    print("status", subprocess.call(command, stdout=writer))
else:
    output = Path(command[-1])
    start = time.monotonic()
    subprocess.check_call(command)
    duration, whole = time.monotonic() - start, output.read_bytes()
    for moment in range(40):
        output.write_bytes(b"old")
        with subprocess.Popen(command) as child:
            time.sleep(duration * moment / 40)
            child.kill()
        assert output.read_bytes() in (b"old", whole)
