/* Fuzzes the parser, the verifier and the printer of DAGs. */
#include "tests/fuzz/printed.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    compile_printed(WAVECC_LANGUAGE_DAG, "build", bytes, size);
    return 0;
}
