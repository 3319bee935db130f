"""Whole kernels on the emulator, beside a reference, ACO's code and clang's. See bench/README.md."""
