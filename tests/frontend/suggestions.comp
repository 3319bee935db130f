// Common slips get a note that says what was meant, and names that resemble nothing get none.
// RUN: exits 1 wavecc -fsyntax-only %s 2>&1 | grep -E 'error:|note:' | grep -v CHECK | FileCheck %s
#version 450
layout(binding = 0) buffer Data { float scale, values[]; } data;
layout(binding = 1, rgba8) uniform image2D picture;

void main()
{
    float count = 1, x = cuont;
    // CHECK: error: variable 'cuont' is not declared
    // CHECK-NEXT: :[[@LINE-2]]:11: note: did you mean 'count'?
    x = gl_GlobalInvocationId.x;
    // CHECK-NEXT: error:
    // CHECK-NEXT: note: did you mean 'gl_GlobalInvocationID'?
    x = inverseSqrt(x) + fabs(x);
    // CHECK-NEXT: error:
    // CHECK-NEXT: note: did you mean 'inversesqrt'?
    // CHECK-NEXT: error:
    // CHECK-NEXT: note: did you mean 'abs'?
    x = y + nothing;
    // CHECK-NEXT: error: variable 'y'
    // CHECK-NEXT: error: variable 'nothing'
    x = values[0] + data.scal + data.values.length;
    // CHECK-NEXT: error:
    // CHECK-NEXT: :4:{{.*}} note: did you mean 'data.values'?
    // CHECK-NEXT: error:
    // CHECK-NEXT: :4:{{.*}} note: did you mean 'scale'?
    // CHECK-NEXT: error:
    // CHECK-NEXT: note: did you mean 'length()'?
    imageStore(picture, gl_WorkGroupID.xy, vec4(x));
    // CHECK-NEXT: error: no overload fits the call 'imageStore(image2D, uvec2, vec4)'
    // CHECK-NEXT: note: there is 'imageStore(image2D, ivec2, vec4)'
    float sample = 1;
    // CHECK-NEXT: error:
    // CHECK-NEXT: note: 'sample' is a qualifier, so it cannot be a name
    x = 2;
    x = (float)1;
    // CHECK-NEXT: error:
    // CHECK-NEXT: note: GLSL has no casts; write float(...)
    x = 3;
    // CHECK-NEXT: error: expected '}' before the end of the file
