/* The wavecc program. */
#include "wavecc.h"

#include <stdio.h>

int main(void)
{
    return puts("wavecc " WAVECC_VERSION) < 0;
}
