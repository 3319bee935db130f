// Waits come before the first use, with the highest count that is safe on every path.
// RUN: split-file %s %t
// RUN: codegen-pass waits gfx1200 < %t/order | FileCheck %s --check-prefix=ORDER
// RUN: codegen-pass waits gfx1200 < %t/paths | FileCheck %s --check-prefix=PATHS
// RUN: codegen-pass waits gfx1200 < %t/overwrite | FileCheck %s --check-prefixes=OVERWRITE,GFX12
// RUN: codegen-pass waits gfx1100 < %t/overwrite | FileCheck %s --check-prefixes=OVERWRITE,GFX11
// RUN: codegen-pass waits gfx1100 < %t/shared | FileCheck %s --check-prefix=SHARED
// RUN: codegen-pass waits gfx1250 < %t/replay | FileCheck %s --check-prefix=REPLAY
// RUN: codegen-pass waits gfx1200 < %t/system | FileCheck %s --check-prefix=SYSTEM
// RUN: codegen-pass waits gfx1200 < %t/loop | FileCheck %s --check-prefix=LOOP
// RUN: codegen-pass waits gfx1200 < %t/swap | FileCheck %s --check-prefix=SWAP

//--- order
global_load_b32 v1, v0, s[0:1]
global_load_b64 v[2:3], v0, s[0:1]
global_load_b32 v4, v0, s[0:1]
s_load_b32 s2, s[0:1], 0
s_load_b32 s3, s[0:1], 4
// ORDER:      s_load_b32 s3
// ORDER-NEXT: s_wait_loadcnt 0x1
// ORDER-NEXT: v_mov_b32_e32 v5, v3
v_mov_b32 v5, v3
// ORDER-NEXT: v_mov_b32_e32 v5, v1
v_mov_b32 v5, v1
// ORDER-NEXT: s_wait_kmcnt 0x0
// ORDER-NEXT: v_mov_b32_e32 v5, s2
v_mov_b32 v5, s2
// ORDER-NEXT: s_endpgm
s_endpgm

//--- paths
global_load_b32 v1, v0, s[0:1]
global_load_b32 v2, v0, s[0:1]
s_cbranch_scc0 skip
global_load_b32 v3, v0, s[0:1]
skip:
// One load follows that of v1 on the shorter path.
// PATHS:      s_wait_loadcnt 0x1
// PATHS-NEXT: v_mov_b32_e32 v5, v1
v_mov_b32 v5, v1
loop:
// PATHS:      s_wait_dscnt 0x1
// PATHS-NEXT: v_mov_b32_e32 v5, v6
v_mov_b32 v5, v6
ds_load_b32 v6, v0
ds_store_b32 v0, v0
s_cbranch_scc0 loop
s_endpgm

//--- overwrite
global_load_b32 v1, v0, s[0:1]
global_load_b32 v1, v0, s[0:1] offset:4
v_mov_b32 v1, 0
global_store_b32 v0, v1, s[0:1]
v_mov_b32 v1, 1
// OVERWRITE:      global_load_b32
// GFX12-NEXT:     s_wait_loadcnt 0x0
// OVERWRITE-NEXT: global_load_b32
// GFX12-NEXT:     s_wait_loadcnt 0x0
// GFX11-NEXT:     s_waitcnt vmcnt(0)
// OVERWRITE-NEXT: v_mov_b32
// OVERWRITE-NEXT: global_store_b32
// OVERWRITE-NEXT: v_mov_b32

//--- shared
ds_load_b32 v1, v0
ds_load_b32 v2, v0
ds_load_b32 v3, v0
// SHARED:      s_waitcnt lgkmcnt(2)
// SHARED-NEXT: v_mov_b32_e32 v5, v1
v_mov_b32 v5, v1
s_load_b32 s2, s[0:1], 0
// SHARED:      s_waitcnt lgkmcnt(0)
// SHARED-NEXT: v_mov_b32_e32 v5, v2
v_mov_b32 v5, v2
// SHARED-NEXT: v_mov_b32_e32 v5, s2
v_mov_b32 v5, s2

//--- replay
global_store_b32 v0, v1, s[0:1]
global_store_b32 v0, v2, s[0:1]
// REPLAY:      s_wait_xcnt 0x1
// REPLAY-NEXT: v_mov_b32_e32 v1, 0
v_mov_b32 v1, 0
// REPLAY-NEXT: s_wait_xcnt 0x0
// REPLAY-NEXT: s_mov_b32 exec_lo, -1
s_mov_b32 exec_lo, -1
global_store_b32 v0, v1, s[0:1]
// REPLAY:      s_wait_xcnt 0x0
// REPLAY-NEXT: global_atomic_add_u32
global_atomic_add_u32 v0, v2, s[0:1]

//--- system
global_store_b32 v0, v1, s[0:1]
// SYSTEM:      s_wait_storecnt 0x0
// SYSTEM-NEXT: global_store_b32 {{.*}} scope:SCOPE_SYS
global_store_b32 v0, v1, s[0:1] scope:SCOPE_SYS

//--- loop
// What a loop does not load itself is waited for once, before it.
global_load_b32 v1, v0, s[0:1]
// LOOP:      s_wait_loadcnt 0x0
// LOOP-NEXT: block 1
// LOOP-NEXT: v_add_f32
loop:
v_add_f32 v2, v1, v2
s_cbranch_scc0 loop
s_endpgm

//--- swap
buffer_atomic_cmpswap_b32 v[2:3], v0, s[0:3], null offen th:TH_ATOMIC_RETURN
// SWAP:      buffer_atomic_cmpswap_b32
// SWAP-NEXT: s_wait_loadcnt 0x0
// SWAP-NEXT: v_mov_b32_e32 v3, 1
v_mov_b32 v3, 1
image_atomic_cmpswap v[2:3], [v0, v1], s[8:15] dmask:0x3 dim:SQ_RSRC_IMG_2D th:TH_ATOMIC_RETURN
// SWAP-NEXT: image_atomic_cmpswap
// SWAP-NEXT: s_wait_loadcnt 0x0
// SWAP-NEXT: v_mov_b32_e32 v3, 2
v_mov_b32 v3, 2
s_endpgm
