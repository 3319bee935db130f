// A 5 by 5 tent filter that clamps at the edges.
#version 450
layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform Sizes { int width, height; };
layout(binding = 0) readonly buffer Picture { float picture[]; };
layout(binding = 1) writeonly buffer Filtered { float filtered[]; };

void main()
{
    int x = int(gl_WorkGroupID.x * 16 + gl_LocalInvocationID.x);
    int y = int(gl_WorkGroupID.y * 8 + gl_LocalInvocationID.y);
    float sum = 0;

    if (x >= width || y >= height)
        return;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int weight = (dx < 0 ? 3 + dx : 3 - dx) * (dy < 0 ? 3 + dy : 3 - dy);
            int row = clamp(y + dy, 0, height - 1), column = clamp(x + dx, 0, width - 1);

            sum += float(weight) * picture[row * width + column];
        }
    }
    filtered[y * width + x] = sum;
}
