/* libwavecc: compiles GLSL compute shaders to AMD GPU code objects, and runs them on an emulator. */
#ifndef WAVECC_H
#define WAVECC_H

#define WAVECC_VERSION "0.1.0"

#endif
