/* The formulas of reference.h, one element at a time. Nothing here is meant to be fast. */
#include "bench/kernels/reference.h"

#include <math.h>

/* Block formats */

enum { SHORT_BLOCK = 32, LONG_BLOCK = 256 };

/* A finite half. */
static double half_at(const uint8_t *bytes)
{
    int exponent = bytes[1] >> 2 & 31, fraction = (bytes[1] & 3) << 8 | bytes[0];
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);

    return bytes[1] >> 7 ? -magnitude : magnitude;
}

/* Field `index` of `width` bits. Runs of `run` bytes give up their lowest fields first, and then the next. */
static int field_at(const uint8_t *bytes, int index, int width, int run)
{
    int per_run = run * 8 / width, within = index % per_run;

    return bytes[index / per_run * run + within % run] >> within / run * width & ((1 << width) - 1);
}

static double q4_0_weight(const uint8_t *block, int i)
{
    return half_at(block) * (field_at(block + 2, i, 4, 16) - 8);
}

/* Four bytes of fifth bits, and then the nibbles. */
static int five_bits_at(const uint8_t *bytes, int i)
{
    return field_at(bytes, i, 1, 1) << 4 | field_at(bytes + 4, i, 4, 16);
}

static double q5_0_weight(const uint8_t *block, int i)
{
    return half_at(block) * (five_bits_at(block + 2, i) - 16);
}

static double q5_1_weight(const uint8_t *block, int i)
{
    return half_at(block) * five_bits_at(block + 4, i) + half_at(block + 2);
}

static double q8_0_weight(const uint8_t *block, int i)
{
    return half_at(block) * (int8_t)block[2 + i];
}

/* Twelve bytes hold eight scales (`which` is 0) and eight minima (1) of six bits. The first four of each have
 * a byte to themselves, whose spare bits complete a nibble for the last four. */
static int six_bits_at(const uint8_t *bytes, int which, int group)
{
    int own = bytes[4 * which + group % 4];

    return group < 4 ? own & 63 : own >> 6 << 4 | (bytes[8 + group % 4] >> 4 * which & 15);
}

static double q4_k_weight(const uint8_t *block, int i)
{
    return half_at(block) * six_bits_at(block + 4, 0, i / 32) * field_at(block + 16, i, 4, 32) -
           half_at(block + 2) * six_bits_at(block + 4, 1, i / 32);
}

static double q6_k_weight(const uint8_t *block, int i)
{
    int quant = field_at(block + 128, i, 2, 32) << 4 | field_at(block, i, 4, 64);

    return half_at(block + 208) * (int8_t)block[192 + i / 16] * (quant - 32);
}

#define DECODER(format, weights, bytes)                                                 \
    void reference_decode_##format(float *out, const uint8_t *blocks, int count)        \
    {                                                                                   \
        for (int i = 0; i < count; i++)                                                 \
            out[i] = (float)format##_weight(blocks + i / weights * bytes, i % weights); \
    }

DECODER(q4_0, SHORT_BLOCK, 18)
DECODER(q5_0, SHORT_BLOCK, 22)
DECODER(q5_1, SHORT_BLOCK, 24)
DECODER(q8_0, SHORT_BLOCK, 34)
DECODER(q4_k, LONG_BLOCK, 144)
DECODER(q6_k, LONG_BLOCK, 210)

/* Operations. Logits are small enough for exp to need no maximum taken off. */

static double dot(const float *a, const float *b, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

void reference_product(float *out, const float *a, const float *b, int rows, int columns, int depth)
{
    for (int column = 0; column < columns; column++)
        for (int row = 0; row < rows; row++)
            *out++ = (float)dot(a + row * depth, b + column * depth, depth);
}

/* ALiBi: a geometric series over the largest power of two of heads, and its half steps over the rest. */
static double head_slope(int head, int heads, double max_bias)
{
    double whole = exp2(floor(log2(heads)));

    return exp2(-max_bias / whole * (head < whole ? head + 1 : head - whole + 0.5));
}

void reference_soft_max(float *out, const float *in, const float *mask, const float *sinks, int heads,
                        int rows, int width, double scale, double max_bias)
{
    for (int row = 0; row < heads * rows; row++, in += width, out += width) {
        const float *bias = mask + row % rows * width;
        double slope = head_slope(row / rows, heads, max_bias);
        double sum = sinks ? exp((double)sinks[row / rows]) : 0;

        for (int i = 0; i < width; i++)
            sum += exp(scale * in[i] + slope * bias[i]);
        for (int i = 0; i < width; i++)
            out[i] = (float)(exp(scale * in[i] + slope * bias[i]) / sum);
    }
}

void reference_rms_norm(float *out, const float *in, const float *weights, int rows, int width,
                        int weight_count, double epsilon)
{
    for (int row = 0; row < rows; row++, in += width) {
        double root = sqrt(dot(in, in, width) / width + epsilon);

        for (int i = 0; i < width; i++)
            *out++ = (float)(in[i] / root * weights[i % weight_count]);
    }
}

void reference_rope(float *out, const float *in, const float *positions, int tokens, int heads, int width,
                    int turned, int halves, double base, double stretch, double ramp_start, double ramp_end)
{
    double gain = 1 - 0.1 * log(stretch);

    for (int row = 0; row < tokens * heads; row++, in += width, out += width) {
        for (int i = turned; i < width; i++)
            out[i] = in[i];
        for (int pair = 0; pair < turned / 2; pair++) {
            int x = halves ? pair : 2 * pair, y = halves ? pair + turned / 2 : x + 1;
            double ramp = fmin(1, fmax(0, (pair - ramp_start) / (ramp_end - ramp_start)));
            double angle =
                positions[row / heads] * pow(base, -2.0 * pair / turned) * (1 + (stretch - 1) * ramp);

            out[x] = (float)(gain * (in[x] * cos(angle) - in[y] * sin(angle)));
            out[y] = (float)(gain * (in[x] * sin(angle) + in[y] * cos(angle)));
        }
    }
}

void reference_argsort(float *out, const float *in, int rows, int width, int descending)
{
    for (int row = 0; row < rows; row++, in += width, out += width) {
        for (int i = 0; i < width; i++) {
            int rank = 0;

            for (int j = 0; j < width; j++)
                rank += descending ? in[j] > in[i] : in[j] < in[i];
            out[rank] = (float)i;
        }
    }
}

static void attend(float *out, const float *q, const float *k, const float *v, const float *mask, int keys,
                   int width, double scale)
{
    for (int i = 0; i < width; i++) {
        double sum = 0, total = 0;

        for (int key = 0; key < keys; key++) {
            double weight = exp(scale * dot(q, k + key * width, width) + mask[key]);

            sum += weight * v[key * width + i];
            total += weight;
        }
        out[i] = (float)(sum / total);
    }
}

void reference_attention(float *out, const float *q, const float *k, const float *v, const float *mask,
                         int heads, int key_heads, int queries, int keys, int width, double scale)
{
    for (int query = 0; query < queries; query++) {
        for (int head = 0; head < heads; head++, out += width) {
            int shared = head / (heads / key_heads) * keys * width;

            attend(out, q + (head * queries + query) * width, k + shared, v + shared, mask + query * keys,
                   keys, width, scale);
        }
    }
}
