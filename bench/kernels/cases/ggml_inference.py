"""How ggml's Vulkan back end launches the main kernels of a language model, and the shapes that we try.

A shape leaves a partial tile, block or unrolled round wherever the kernel allows one. Push constants are
listed in the order of the shader's own block.
"""
import math
import random
from typing import Optional

from corpus import Row

from ..launch import EXACT, FLOAT_ANGLES, FLOAT_SUMS, HALF_SUMS, HALF_VALUES, UNUSED, Case, Launch
from ..tensors import BLOCK_FORMATS, NUMBER_CODES, Tensor, numbers, pack, random_tensor, reference


def constant(row: Row, number: int) -> int:
    return int(dict(pair.split("=") for pair in (row.spec or "").split(","))[str(number)])


def macro(row: Row, name: str) -> Optional[str]:
    return next((flag.partition("=")[2] for flag in row.flags if flag.startswith(f"-D{name}=")), None)


def kind_of(row: Row, name: str) -> str:
    """The kind of number that a macro names. Kernels without one for their second operand take q8_1."""
    spelling = macro(row, name)
    return "q8_1" if spelling is None else "f16" if "16" in spelling else "f32"


def weight_format(row: Row) -> str:
    return next(kind for kind in [*BLOCK_FORMATS, *NUMBER_CODES] if macro(row, f"DATA_A_{kind.upper()}"))


def tiles(count: int, size: int) -> int:
    return (count + size - 1) // size


def causal_mask(kind: str, source: random.Random, queries: int, keys: int) -> Tensor:
    """The queries are the last of the keys. The latest keys that each one sees are also biased."""
    def bias(age: int) -> float:
        return -math.inf if age < 0 else source.uniform(-2, 0) if age < 16 else 0.0
    return numbers(kind, [bias(query - key) for query in range(keys - queries, keys) for key in range(keys)])


def matrix_vector(row: Row, source: random.Random, rows: int, depth: int, batches: int = 2) -> Launch:
    """One matrix serves every batch, and a bias is added."""
    columns = constant(row, 2)
    batches = batches if columns == 1 else 1
    vectors = columns * batches
    a = random_tensor(source, weight_format(row), rows * depth)
    b = random_tensor(source, kind_of(row, "B_TYPE"), vectors * depth)
    bias = random_tensor(source, "f32", vectors * rows)
    product = reference("product", vectors * rows, a.values, b.values, rows, vectors, depth)
    add_bias = 1
    return Launch(push=[depth, depth, depth, rows, rows * depth, depth, rows, add_bias,
                        0, 1, batches, batches, 1],
                  inputs={0: a.data, 1: b.data, 3: bias.data, 4: UNUSED}, output=2,
                  groups=[tiles(rows, constant(row, 1)), batches],
                  expected=[value + more for value, more in zip(product, bias.values)], tolerance=FLOAT_SUMS,
                  fault="subgroupAdd(x)=subgroupAdd(gl_SubgroupInvocationID == 9 ? 0.99 * x : x)")


def matrix_matrix(row: Row, source: random.Random, rows: int, columns: int, depth: int) -> Launch:
    a = random_tensor(source, weight_format(row), rows * depth)
    b = random_tensor(source, kind_of(row, "B_TYPE"), columns * depth)
    tolerance = (HALF_SUMS if kind_of(row, "ACC_TYPE") == "f16" else
                 HALF_VALUES if kind_of(row, "FLOAT_TYPE") == "f16" else FLOAT_SUMS)
    return Launch(push=[rows, columns, depth, depth, depth, rows, rows * depth, columns * depth,
                        rows * columns, 0, 1, depth, 1, 1, 1, 1],
                  inputs={0: a.data, 1: b.data}, output=2,
                  groups=[tiles(rows, constant(row, 1)), tiles(columns, constant(row, 2))],
                  expected=reference("product", rows * columns, a.values, b.values, rows, columns, depth),
                  tolerance=tolerance, fault="min(x, y)=(min(x, y) - 32)", wave64_spec=row.wave64_spec())


def soft_max(row: Row, source: random.Random, width: int, max_bias: float = 0.0,
             sinks: bool = False) -> Launch:
    heads, whole_heads, rows, scale = 6, 4, 3, 0.125
    logits = random_tensor(source, "f32", heads * rows * width, limit=20)
    mask = causal_mask(kind_of(row, "B_TYPE"), source, rows, width)
    sink = random_tensor(source, "f32", heads, limit=4)
    slope = 2 ** (-max_bias / whole_heads)
    return Launch(push=[width, rows, width, rows, heads, 1, 1, width, rows * width, rows * width, scale,
                        max_bias, slope, math.sqrt(slope), whole_heads, heads * rows, int(sinks)],
                  inputs={0: logits.data, 1: mask.data, 2: sink.data}, output=3, groups=[heads * rows],
                  expected=reference("soft_max", len(logits.values), logits.values, mask.values,
                                     sink.values if sinks else None, heads, rows, width, scale, max_bias),
                  tolerance=FLOAT_SUMS, fault="exp(x)=exp(1.0001 * (x))")


def dense_shape(*sizes: int) -> list[int]:
    """Four sizes from the innermost, and then their strides."""
    return [*sizes, *(math.prod(sizes[:dimension]) for dimension in range(4))]


def rms_norm(row: Row, source: random.Random, width: int, weights: int) -> Launch:
    rows, channels, epsilon = 3, 2, 1e-5
    values = random_tensor(source, "f32", channels * rows * width, limit=3)
    weight = random_tensor(source, "f32", weights)
    shape = dense_shape(width, rows, channels, 1)
    return Launch(push=[len(values.values), *shape, *dense_shape(weights, 1, 1, 1), *shape, 0,
                        epsilon, 0.0, 0],
                  inputs={0: values.data, 1: weight.data}, output=2, groups=[rows, channels],
                  expected=reference("rms_norm", len(values.values), values.values, weight.values,
                                     channels * rows, width, weights, epsilon),
                  tolerance=FLOAT_SUMS, fault="inversesqrt(x)=inversesqrt(x + 0.0001)")


def rope(row: Row, source: random.Random, width: int, turned: int, stretch: float = 1.0) -> Launch:
    tokens, heads, base, ramp = 5, 4, 10000.0, [6.0, 20.0]
    kind = kind_of(row, "A_TYPE")
    values = random_tensor(source, kind, tokens * heads * width)
    positions = source.sample(range(300), tokens)
    strides = [width, heads * width, tokens * heads * width]
    sections = [0] * 4
    return Launch(push=[0, tokens * heads, turned, 0, stretch, base, float(stretch != 1), 1.0, *ramp,
                        base ** (-2 / turned), 0, *sections, 0, 0, 0, width, heads, tokens, *strides,
                        *strides, 0, 0],
                  inputs={0: values.data, 1: pack("i32", positions), 2: UNUSED, 4: UNUSED}, output=3,
                  groups=[tokens * heads, tiles(width, 512)], kind=kind,
                  expected=reference("rope", len(values.values), values.values, positions, tokens, heads,
                                     width, turned, int("neox" in row.name), base, stretch, *ramp),
                  tolerance=HALF_VALUES if kind == "f16" else FLOAT_ANGLES, fault="sin(x)=sin(x + 0.01)")


def argsort(row: Row, source: random.Random, width: int, descending: bool = False) -> Launch:
    """Each workgroup takes more than one row."""
    rows, padded = 5, constant(row, 0)
    values = [number / 8 for number in source.sample(range(-5000, 5000), rows * width)]
    return Launch(push=[width, padded, constant(row, 1), rows, int(descending), 0, 0, 0, 0],
                  inputs={0: pack("f32", values)}, output=2, groups=[1, 3], kind="i32",
                  expected=reference("argsort", rows * width, values, rows, width, int(descending)),
                  tolerance=EXACT, fault="intBitsToFloat(x)=floor(intBitsToFloat(x))")


def mask_summary(mask: Tensor, queries: int, keys: int, tile_rows: int, tile_keys: int) -> bytes:
    """Two bits for each tile of the mask, 16 tiles to a word: 1 if it hides all, and 2 if it is all zero."""
    def summary(first_query: int, first_key: int) -> int:
        seen = {mask.values[query * keys + key] for query in range(queries)[first_query:][:tile_rows]
                for key in range(keys)[first_key:][:tile_keys]}
        return 1 if seen == {-math.inf} else 2 if seen == {0} else 0
    return pack("u32", [sum(summary(query, key + tile * tile_keys) << 2 * tile for tile in range(16))
                        for query in range(0, queries, tile_rows) for key in range(0, keys, 16 * tile_keys)])


def attention(row: Row, source: random.Random, queries: int, keys: int, heads: int, key_heads: int) -> Launch:
    tile_rows, tile_keys, width = (constant(row, number) for number in (1, 2, 3))
    scale = 1 / math.sqrt(width)
    q = random_tensor(source, "f32", heads * queries * width, limit=4)
    k, v = (random_tensor(source, "f16", key_heads * keys * width) for _ in range(2))
    mask = causal_mask("f16", source, queries, keys)
    q_strides = [width, 4 * queries * width, len(q.data)]  # the first in elements, and the rest in bytes
    kv_strides = [width, 2 * keys * width, len(k.data)]
    return Launch(push=[queries, keys, heads, queries, 1, heads, 1, key_heads, 1, key_heads, 1, queries, 1, 1,
                        *q_strides, *kv_strides, *kv_strides, scale, 0.0, 0.0, 0, 1.0, 1.0, 1, keys, 1],
                  inputs={0: q.data, 1: k.data, 2: v.data, 3: mask.data, 4: UNUSED,
                          6: mask_summary(mask, queries, keys, tile_rows, tile_keys)},
                  output=5, groups=[tiles(queries, tile_rows), heads],
                  expected=reference("attention", len(q.values), q.values, k.values, v.values, mask.values,
                                     heads, key_heads, queries, keys, width, scale),
                  tolerance=HALF_SUMS, fault="exp(x)=exp(1.05 * (x))",
                  wave64_spec=row.wave64_spec() or "8=0")  # SubGroupSize: the rows are tuned for 32


CASES = [
    Case("ggml_mul_mat_vec_q4_0", matrix_vector, rows=33, depth=4096),
    Case("ggml_mul_mat_vec_q4_0", matrix_vector, rows=7, depth=1888),
    Case("ggml_mul_mat_vec_q4_0_f16_wg128_cols4", matrix_vector, rows=5, depth=7200),
    Case("ggml_mul_mat_vec_q5_0", matrix_vector, rows=7, depth=1888),
    Case("ggml_mul_mat_vec_q5_1", matrix_vector, rows=7, depth=1888),
    Case("ggml_mul_mat_vec_q8_0", matrix_vector, rows=33, depth=4096),
    Case("ggml_mul_mat_vec_q8_0", matrix_vector, rows=7, depth=1888),
    Case("ggml_mul_mat_vec_q4_k", matrix_vector, rows=33, depth=4096),
    Case("ggml_mul_mat_vec_q4_k", matrix_vector, rows=7, depth=1792),
    Case("ggml_mul_mat_vec_q6_k", matrix_vector, rows=7, depth=1792),
    Case("ggml_mul_mat_vec_f16", matrix_vector, rows=7, depth=4096),
    Case("ggml_mul_mat_vec_f16", matrix_vector, rows=7, depth=1003),
    Case("ggml_mul_mat_vecq_q4_0", matrix_vector, rows=7, depth=1920),
    Case("ggml_mul_mat_vecq_q8_0", matrix_vector, rows=7, depth=1920),
    Case("ggml_mul_mat_vecq_q4_k", matrix_vector, rows=7, depth=3840),
    Case("ggml_mul_mat_vecq_q6_k", matrix_vector, rows=7, depth=3840),
    Case("ggml_mul_mm_f16_f16acc_m", matrix_matrix, rows=100, columns=70, depth=256),
    Case("ggml_mul_mm_f16_f32_m_unaligned", matrix_matrix, rows=67, columns=70, depth=203),
    Case("ggml_mul_mm_f32_fp32_s_unaligned", matrix_matrix, rows=45, columns=33, depth=203),
    Case("ggml_mul_mm_q4_0_f16acc_m", matrix_matrix, rows=100, columns=70, depth=256),
    Case("ggml_mul_mm_q8_0_s", matrix_matrix, rows=45, columns=33, depth=256),
    Case("ggml_mul_mm_q4_k_f16acc_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_mul_mm_q6_k_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_mul_mmq_q4_0_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_mul_mmq_q8_0_s", matrix_matrix, rows=45, columns=33, depth=256),
    Case("ggml_mul_mmq_q4_k_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_mul_mmq_q6_k_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_soft_max_f32", soft_max, width=77),
    Case("ggml_soft_max_f32", soft_max, width=1000, max_bias=8.0),
    Case("ggml_soft_max_f32", soft_max, width=1100, sinks=True),
    Case("ggml_soft_max_f32_f16_wg512", soft_max, width=4099),
    Case("ggml_rms_norm_mul_f32", rms_norm, width=4096, weights=4096),
    Case("ggml_rms_norm_mul_f32", rms_norm, width=1100, weights=100),
    Case("ggml_rms_norm_mul_f32", rms_norm, width=16500, weights=16500),
    Case("ggml_rope_norm_f32", rope, width=128, turned=128),
    Case("ggml_rope_norm_f32", rope, width=80, turned=64, stretch=0.25),
    Case("ggml_rope_neox_f16", rope, width=128, turned=128),
    Case("ggml_rope_neox_f16", rope, width=80, turned=64, stretch=0.25),
    Case("ggml_argsort_f32", argsort, width=256),
    Case("ggml_argsort_f32", argsort, width=160, descending=True),
    Case("ggml_flash_attn_f16_d128_decode", attention, queries=1, keys=512, heads=4, key_heads=2),
    Case("ggml_flash_attn_f16_d128_rows8_unaligned", attention, queries=11, keys=139, heads=2, key_heads=1),
    Case("ggml_flash_attn_f16_f16acc_d64_prefill", attention, queries=43, keys=128, heads=2, key_heads=1),
    Case("ggml_matmul_f16_cm1_m", matrix_matrix, rows=100, columns=70, depth=256),
    Case("ggml_matmul_f16_f16acc_cm1_l", matrix_matrix, rows=150, columns=70, depth=256),
    Case("ggml_matmul_f16_f32_cm1_s", matrix_matrix, rows=45, columns=33, depth=256),
    Case("ggml_matmul_q4_0_f32_f16acc_cm1_l", matrix_matrix, rows=150, columns=70, depth=256),
    Case("ggml_matmul_q4_k_f16_f16acc_cm1_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_matmul_q8_0_f32_cm1_m", matrix_matrix, rows=100, columns=70, depth=256),
    Case("ggml_matmul_q6_k_f32_cm1_l", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_matmul_f16_dot2_m", matrix_matrix, rows=100, columns=70, depth=256),
    Case("ggml_matmul_q4_0_f32_dot2_f16acc_m", matrix_matrix, rows=67, columns=33, depth=256),
    Case("ggml_flash_attn_f32_f16_cm1_d128", attention, queries=19, keys=192, heads=2, key_heads=1),
    Case("ggml_flash_attn_f32_f16_f16acc_cm1_d64", attention, queries=43, keys=128, heads=2, key_heads=1),
    Case("ggml_flash_attn_f32_f16_dot2_d128", attention, queries=1, keys=512, heads=4, key_heads=2),
]
