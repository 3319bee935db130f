// The offsets are those of std140 and std430 in the Vulkan specification, and of docs/abi.md.
// RUN: wavecc --spec 0=8,GAIN=0.25,7=1 --reflect=- -fsyntax-only %s | %python -m json.tool --compact | FileCheck %s
#version 450

layout(local_size_x_id = 0, local_size_y = 2) in;
// CHECK: {"abi_version":1,"workgroup_size":[8,2,1],"argument_size":92,"group_count_offset":80,

layout(push_constant) uniform Push { uint n; vec2 bias; } push;
// CHECK-SAME: "push_constants":{"name":"Push","instance":"push","size":16,"members":[
// CHECK-SAME: {"name":"n","offset":0,"type":"uint","bits":32},{"name":"bias","offset":8,"type":"float","bits":32,"rows":2}]}

struct Light { vec3 colour; bool on; };
layout(set = 1, binding = 0, std430) buffer Lights { int count; Light lights[]; } scenes[3];
layout(binding = 5, std140) uniform View { layout(row_major) mat2x3 m; float w[2][3]; };
// CHECK-SAME: "kind":"uniform_buffer","set":0,"binding":5,"count":1,"used":true,"read_only":true,"argument_offset":16,"argument_size":16
// CHECK-SAME: {"name":"m","offset":0,"type":"float","bits":32,"rows":3,"columns":2,"matrix_stride":16,"row_major":true}
// CHECK-SAME: {"name":"w","offset":48,"type":"float","bits":32,"array":[2,3],"array_stride":[48,16]}
// CHECK-SAME: "kind":"storage_buffer","set":1,"binding":0,"count":3,"used":true,"read_only":false,"argument_offset":32
// CHECK-SAME: {"name":"lights","offset":16,"type":"struct","struct":0,"array":[0],"array_stride":[16]}
// CHECK-SAME: "structs":[{"size":16,"members":[{"name":"colour","offset":0,{{.*}}{"name":"on","offset":12,"type":"bool","bits":32}]}]

layout(constant_id = 1) const float GAIN = 1.5;
layout(constant_id = 2) const int SHIFT = -2;
layout(constant_id = 3) const bool FLIP = true;
// CHECK-SAME: {"name":"GAIN","id":1,"type":"float","bits":32,"default":1.5,"value":0.25}
// CHECK-SAME: {"name":"SHIFT","id":2,"type":"int","bits":32,"default":-2,"value":-2}
// CHECK-SAME: {"name":"FLIP","id":3,"type":"bool","bits":32,"default":true,"value":true}

void main()
{
    scenes[1].lights[push.n].colour = m * push.bias * GAIN + w[1][2];
}
