"""agree.py TARGET WAVE_SIZE SEED COUNT [halves]

Random instances of every table row must get the same bytes from our encoder, from llvm-mc and from our
assembler; and disassembling them, then assembling that, must return those bytes. So must the same
code with a bit flipped in each instruction, though some of that is no instruction any more.
"""
import random
import re
import subprocess
import sys

ENCODING = re.compile(r"; encoding: (\[.*\])")
ERROR = re.compile(r"<stdin>:(\d+):\d+: error: (.*)")


def encodings(command, lines):
    """What an assembler makes of each line: its bytes, or its complaint."""
    done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, text=True)
    errors = {int(line) - 1: text for line, text in ERROR.findall(done.stderr)}
    found = iter(ENCODING.findall(done.stdout))
    if errors and not done.stdout:
        return [errors.get(i) for i in range(len(lines))]
    return [errors[i] if i in errors else next(found, "nothing") for i in range(len(lines))]


def count_differences(who, lines, expected, found):
    wrong = [(line, want, got) for line, want, got in zip(lines, expected, found) if got and got != want]
    for line, want, got in wrong:
        print(f"{line}: encoded as {want}, but {who} gives {got}")
    return len(wrong)


def run(command, data):
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def damaged(expected, seed):
    """Assembly for the same bytes, but for one bit of each instruction."""
    choose = random.Random(seed).randrange
    lines = []
    for encoding in expected:
        data = [int(byte, 16) for byte in encoding.strip("[]").split(",")]
        data[choose(len(data))] ^= 1 << choose(8)
        lines.append(f".byte {str(data).strip('[]')}\n")
    return "".join(lines)


def main():
    target, wave_size = sys.argv[1:3]
    drawn = run(["random-instructions", *sys.argv[1:]], b"").decode()
    lines = [line.split(" ;")[0] for line in drawn.splitlines()]
    expected = ENCODING.findall(drawn)
    features = ["+real-true16"] * (len(sys.argv) > 5) + ["+wavefrontsize64"] * (wave_size == "64")
    llvm = ["llvm-mc", "-triple=amdgcn", f"-mcpu={target}", "-mattr=" + ",".join(features), "-show-encoding"]
    options = [f"-mcpu={target}", "-"] + ["-mwavefrontsize64"] * (wave_size == "64")

    wrong = count_differences("llvm-mc", lines, expected, encodings(llvm, lines))
    ours = encodings(["wavecc", "as", "--show-encoding", *options], lines)
    wrong += count_differences("wavecc as", lines, expected, ours)
    if wrong or not lines:
        return 1

    for source in (drawn, damaged(expected, sys.argv[3])):
        code = run(["wavecc", "as", "-o", "-", *options], source.encode())
        listing = run(["wavecc", "dis", *options], code)
        again = run(["wavecc", "as", "-o", "-", *options], listing)
        if again != code or (source is drawn and b".long" in listing):
            print("disassembling and assembling changed the code, or left some of it as data")
            return 1
    print(f"{len(lines)} instructions agree")
    return 0


sys.exit(main())
