/* The rows of dag/ops.h for images and texel buffers. dag/image.h describes their immediate.
 *
 * An access takes a list: the descriptor, the sampler's if it samples, the address, and then any data.
 * An address is those of these that its form has, in the hardware's order:
 *
 *     texel offsets (six bits in each byte of a word), reference, gradients, coordinates, layer, sample,
 * level
 *
 * Before lowering each component is an operand of 32 bits, a cube is sampled by direction, and a texel is
 * four words. Afterwards each address operand is a register, and data is one value that holds what the mask
 * names. */
#ifndef WAVECC_DAG_IMAGE_OPS_H
#define WAVECC_DAG_IMAGE_OPS_H

/* clang-format off */
/*    name                    operands  result     properties */
#define DAG_IMAGE_OPS(X)                                                                                \
    X(LOAD_TEXEL,             LIST,     DECLARED,  READS | GENERIC)                                     \
    X(STORE_TEXEL,            LIST,     NO_VALUE,  WRITES | GENERIC)                                    \
    X(UPDATE_TEXEL,           LIST,     DECLARED,  UPDATES | GENERIC)  /* as ATOMIC */                  \
    X(SAMPLE,                 LIST,     DECLARED,  READS | GENERIC)                                     \
    X(SAMPLE_NO_RETURN,       LIST,     NO_VALUE,  WRITES | GENERIC)                                    \
    X(QUERY_IMAGE,            2,        WORD,      PURE | GENERIC)     /* descriptor, level */          \
    X(IMAGE_LOAD,             LIST,     DECLARED,  READS | TARGET)                                      \
    X(IMAGE_STORE,            LIST,     NO_VALUE,  WRITES | TARGET)                                     \
    X(IMAGE_ATOMIC,           LIST,     DECLARED,  UPDATES | TARGET)                                    \
    X(IMAGE_SAMPLE,           LIST,     DECLARED,  READS | TARGET)                                      \
    X(IMAGE_SAMPLE_NO_RETURN, LIST,     NO_VALUE,  WRITES | TARGET)                                     \
    /* Of a direction: its face; its place on that face; twice its distance from the centre along the face's axis. */ \
    X(CUBE_FACE,              3,        WORD,      PURE | TARGET)                                       \
    X(CUBE_S,                 3,        WORD,      PURE | TARGET)                                       \
    X(CUBE_T,                 3,        WORD,      PURE | TARGET)                                       \
    X(CUBE_MAJOR,             3,        WORD,      PURE | TARGET)
/* clang-format on */

#endif
