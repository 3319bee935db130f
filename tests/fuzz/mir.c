/* Fuzzes the parser and the verifier of machine IR, and the passes with whatever those accept. */
#include "tests/fuzz/printed.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    compile_printed(WAVECC_LANGUAGE_MIR, NULL, bytes, size);
    return 0;
}
