// The twin of stencil.comp.
#include "opencl.h"

KERNEL(16, 8)
stencil(INPUT(float) picture, OUTPUT(float) filtered, int width, int height)
{
    int x = (int)(GROUP_ID(x) * 16 + LOCAL_ID(x));
    int y = (int)(GROUP_ID(y) * 8 + LOCAL_ID(y));
    float sum = 0;

    if (x >= width || y >= height)
        return;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int weight = (dx < 0 ? 3 + dx : 3 - dx) * (dy < 0 ? 3 + dy : 3 - dy);
            int row = CLAMP(y + dy, 0, height - 1), column = CLAMP(x + dx, 0, width - 1);

            sum += (float)weight * picture[row * width + column];
        }
    }
    filtered[y * width + x] = sum;
}
