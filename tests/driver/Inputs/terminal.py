"""Runs a command with a terminal as its standard error, and prints what the terminal got."""
import os
import pty
import subprocess
import sys

ours, theirs = pty.openpty()
subprocess.check_call(sys.argv[1:], stderr=theirs)
sys.stdout.buffer.write(os.read(ours, 4096))
