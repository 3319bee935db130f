/* Fuzzes the parser and the verifier of a printed DAG, and the passes with whatever those accept. */
#include "tests/fuzz/printed.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    compile_printed(WAVECC_LANGUAGE_DAG, bytes, size);
    return 0;
}
