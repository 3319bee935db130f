// An access through a reference is as coherent as what holds the reference, but is not read-only for that reason.
// Expected: the memory operands that glslc gives under the Vulkan memory model.
// RUN: wavecc --stop-after=build %s | FileCheck %s
#version 460
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { int value; Node next; };
layout(binding = 0) readonly buffer Roots { coherent Node seen; Node plain; int i; };

void main()
{
    coherent Node node = plain;
    volatile Node pair[2] = {plain, plain + 1};

    node[i].value = 11;       // CHECK: STORE {{.*}}, 11 device{{$}}
    (i + node).value = 12;    // CHECK: STORE {{.*}}, 12 device{{$}}
    node.next.value = 13;     // CHECK: STORE {{.*}}, 13 device{{$}}
    pair[1].value = 14;       // CHECK: STORE {{.*}}, 14 {{.*}}volatile
    seen.value = 15;          // CHECK: STORE {{.*}}, 15 device{{$}}
    plain.value = 16;         // CHECK: STORE {{.*}}, 16{{$}}
    Node(node).value = 17;    // CHECK: STORE {{.*}}, 17{{$}}
}
