/* What ggml's kernels compute, as the textbook formulas in double precision. tensors.py calls these by name.
 *
 * Tensors are dense, and a comment lists their dimensions from the outermost. Whole numbers travel as floats.
 */
#ifndef WAVECC_BENCH_KERNELS_REFERENCE_H
#define WAVECC_BENCH_KERNELS_REFERENCE_H

#include <stdint.h>

void reference_decode_q4_0(float *out, const uint8_t *blocks, int count);
void reference_decode_q5_0(float *out, const uint8_t *blocks, int count);
void reference_decode_q5_1(float *out, const uint8_t *blocks, int count);
void reference_decode_q8_0(float *out, const uint8_t *blocks, int count);
void reference_decode_q4_k(float *out, const uint8_t *blocks, int count);
void reference_decode_q6_k(float *out, const uint8_t *blocks, int count);

/* out[columns][rows] = a[rows][depth] . b[columns][depth] */
void reference_product(float *out, const float *a, const float *b, int rows, int columns, int depth);

/* Each row of out[heads][rows][width] is softmax(scale * in + the head's slope * mask[rows][width]).
 * `sinks` may be NULL, or holds for each head one more logit, whose share is thrown away. */
void reference_soft_max(float *out, const float *in, const float *mask, const float *sinks, int heads,
                        int rows, int width, double scale, double max_bias);

/* Each row of in[rows][width] over its root mean square, times `weights`, which repeat along the row. */
void reference_rms_norm(float *out, const float *in, const float *weights, int rows, int width,
                        int weight_count, double epsilon);

/* Turns pairs among the first `turned` of each row of in[tokens][heads][width]. A pair is two neighbours, or,
 * with `halves`, one from each half. YaRN moves from the plain angle at pair `ramp_start` to that angle times
 * `stretch` at pair `ramp_end`; a stretch of 1 leaves it out. */
void reference_rope(float *out, const float *in, const float *positions, int tokens, int heads, int width,
                    int turned, int halves, double base, double stretch, double ramp_start, double ramp_end);

/* For each row of in[rows][width], whose values must all differ, its indices in order of value. */
void reference_argsort(float *out, const float *in, int rows, int width, int descending);

/* out[queries][heads][width] = softmax(scale * q[heads][queries][width] . k + mask[queries][keys]) . v,
 * where k and v are [key_heads][keys][width], and neighbouring heads share one of them. */
void reference_attention(float *out, const float *q, const float *k, const float *v, const float *mask,
                         int heads, int key_heads, int queries, int keys, int width, double scale);

#endif
