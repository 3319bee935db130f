/* The debug port: how a shader built for the emulator talks to it.
 *
 * The port is a few addresses that no allocation has, reached by ordinary volatile 32-bit global loads and
 * stores. So it needs no instruction, node or metadata of its own, and no pass can drop or reorder what a
 * shader says. Builds for a GPU never touch it.
 *
 * Each lane composes a message by storing words to PORT_APPEND, and ends it by storing a PortMessage to
 * PORT_SEND. A message starts with a text: four bytes to a word, lowest first, up to and including the
 * word that holds its NUL. Its values follow. */
#ifndef WAVECC_ABI_PORT_H
#define WAVECC_ABI_PORT_H

#include <stdint.h>

#define PORT_ADDRESS UINT64_C(0x10000000)

/* Offsets from PORT_ADDRESS. */
enum {
    PORT_APPEND = 0,
    PORT_SEND = 16,
    PORT_UNSET = 32, /* a load gives garbage that the uninit sanitizer follows: an unset variable's value */
    PORT_UNSET_ELEMENT = 48, /* the same, to fill a local array with */
};

enum { PORT_MAX_WORDS = 1024 };

typedef enum PortMessage {
    /* The format of debugPrintfEXT, then each component of each argument as three words: a PortValue, and
     * the low and high halves of the value, widened to 64 bits (a float to a double). */
    PORT_PRINT = 1,

    /* The name of an array, vector or matrix, then the index (signed), the number of elements, and whether
     * another element will stand in. Sent by the lanes whose index is out of range. */
    PORT_BOUNDS,

    /* No text. subgroupBarrier(), which orders the accesses of a wave's lanes but needs no instruction. */
    PORT_SUBGROUP_BARRIER,

    /* No text. The next access is atomicLoad() or atomicStore(), which look like plain ones. */
    PORT_ATOMIC,

    /* No text. The next access is an atomicAdd() that changes a counter, and has no semantics of its own. */
    PORT_COUNT,

    /* No text. A memory barrier, or an atomic that has semantics. */
    PORT_FENCE,
} PortMessage;

typedef enum PortValue { PORT_UNSIGNED, PORT_SIGNED, PORT_FLOAT } PortValue;

#endif
