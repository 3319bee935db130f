// The type of the numbers in memory. Arithmetic is always in 32 bits.
#ifdef HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define ELEMENT float16_t
#else
#define ELEMENT float
#endif
