/* The C that stands for structs, arrays and matrices in a random program.
 *
 * A View is `count` scalars from `first` on: in the cells or the block at `base`, or else in itself. In a
 * block, `leaves` gives the Kind and the offset of each. `order` is -1, or two bits for each component of a
 * swizzle. */
#include "tests/tools/random-programs/program.h"

#define SOURCE(...) #__VA_ARGS__ "\n"

/* clang-format off */
static const char places[] = SOURCE(
    typedef struct { u8 *base; const u32 *leaves; int first, count, order; i64 own[LEAVES]; } View;

    static View laid(void *base, const u32 *leaves, int count) {
        View v;
        v.base = base; v.leaves = leaves; v.first = 0; v.count = count; v.order = -1;
        return v;
    }
    static View cells(i64 *base, int count) { return laid(base, 0, count); }
    static int leaf(const View *v, int i) { return v->first + (v->order < 0 ? i : v->order >> 2 * i & 3); }

    static i64 peek(const View *v, int i) {
        i = leaf(v, i);
        if (!v->leaves)
            return v->base ? ((i64 *)v->base)[i] : v->own[i];
        u8 *at = v->base + v->leaves[2 * i + 1];
        switch (v->leaves[2 * i]) { STORED(READ) }
        return from_half(*(u16 *)at);
    }
    static void poke(const View *v, int i, i64 x) {
        i = leaf(v, i);
        if (!v->leaves) {
            ((i64 *)v->base)[i] = x;
            return;
        }
        u8 *at = v->base + v->leaves[2 * i + 1];
        switch (v->leaves[2 * i]) { STORED(WRITE) }
        *(u16 *)at = to_half(x);
    }
    static i64 get(View v, int i) { return peek(&v, i); }

    static View part(View v, int first, int count) {
        v.first = leaf(&v, first); v.count = count; v.order = -1;
        return v;
    }
    static View swizzle(View v, int order, int count) {
        View r = v;
        r.count = count; r.order = 0;
        ALL(r) r.order |= (leaf(&v, order >> 2 * i & 3) - v.first) << 2 * i;
        return r;
    }
);

/* Arithmetic on floats is modulo 16, as `wrap` makes it in GLSL. */
static const char values[] = SOURCE(
    static View one(i64 x) MAKE(1, x)
    static View snapshot(View a) MAKE(a.count, peek(&a, i))
    static View join(View a, View b) MAKE(a.count + b.count, i < a.count ? peek(&a, i) : peek(&b, i - a.count))

    static i64 apply(i64 a, int sign, i64 b) { return sign == '^' ? a ^ b : (sign == '+' ? a + b : a * b) & 15; }
    static View each(View a, int sign, View b) MAKE(a.count, apply(peek(&a, i), sign, peek(&b, i % b.count)))

    static i64 entry(View *a, View *b, int terms, int i) {
        int rows = a->count / terms, sum = 0;
        for (int k = 0; k < terms; k++)
            sum += peek(a, k * rows + i % rows) * peek(b, i / rows * terms + k);
        return sum & 15;
    }
    static View multiplied(View a, View b, int terms)
        MAKE(a.count / terms * b.count / terms, entry(&a, &b, terms, i))
    static View transposed(View a, int rows)
        MAKE(a.count, peek(&a, i % (a.count / rows) * rows + i / (a.count / rows)))
    static View resized(View a, int had, int columns, int rows)
        MAKE(columns * rows, i % rows < had && i / rows < a.count / had ? peek(&a, i / rows * had + i % rows)
                                                                        : i % rows == i / rows)

    static View assign(View to, View from) {
        from = snapshot(from);
        ALL(to) poke(&to, i, from.own[i]);
        return from;
    }
    static int same(View a, View b) {
        ALL(a) if (peek(&a, i) != peek(&b, i)) return 0;
        return 1;
    }
    static u32 digest(View v) {
        u32 sum = 0;
        ALL(v) sum = sum * 33 + peek(&v, i) + (peek(&v, i) >> 32);
        return sum;
    }
);
/* clang-format on */

void program_write_views(Text *text)
{
    text_format(text, "enum { LEAVES = %d };\n#define STORED(X)", MOST_LEAVES);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (kind != F16)
            text_format(text, " X(%d, %s)", kind, kind == BOOL ? "u32" : kinds[kind].c_stored);
    text_append(text,
                "\n#define READ(kind, T) case kind: return *(T *)at;\n"
                "#define WRITE(kind, T) case kind: *(T *)at = x; return;\n"
                "#define ALL(v) for (int i = 0; i < v.count; i++)\n"
                "#define MAKE(count, x) { View r = cells(0, count); ALL(r) r.own[i] = x; return r; }\n");
    text_append(text, places);
    text_append(text, values);
}
