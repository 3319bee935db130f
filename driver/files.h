/* Whole files, read into an arena and written so that they appear whole or not at all. */
#ifndef WAVECC_DRIVER_FILES_H
#define WAVECC_DRIVER_FILES_H

#include "support/text.h"

/* Each returns 0 or an errno value. */

/* A NUL follows the contents. A file of more than `limit` bytes gives EFBIG. */
int file_read(Arena *arena, const char *path, size_t limit, String *contents);
int stream_read(Arena *arena, int stream, size_t limit, String *contents);

/* On failure, and if the process is killed, the old file stays as it was. A device or pipe is written as is.
 */
int file_write(const char *path, String contents);
int stream_write(int stream, String contents);

#endif
