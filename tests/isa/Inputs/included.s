.equiv included_value, 12
.macro copy to, from
    v_mov_b32 \to, \from
.endm
