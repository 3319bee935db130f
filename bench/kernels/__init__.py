"""Whole kernels on the emulator: ggml's beside plain C, and our own beside clang's. See bench/README.md."""
