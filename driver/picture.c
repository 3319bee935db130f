/* PNG files, through libpng's simplified interface. */
#include "driver/picture.h"

#include <png.h>

enum { MAX_PIXELS = 1 << 27 };

const char *picture_decode(Arena *arena, String png, Picture *picture)
{
    png_image image = {.version = PNG_IMAGE_VERSION};

    if (!png_image_begin_read_from_memory(&image, png.bytes, png.length))
        return string_format(arena, "%s", image.message);
    if ((uint64_t)image.width * image.height > MAX_PIXELS) {
        png_image_free(&image);
        return "the picture has more than 2^27 pixels";
    }
    /* Without the flag, libpng would take 16-bit values for linear ones and brighten them. */
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    *picture = (Picture){image.width, image.height, ARENA_ARRAY(arena, uint8_t, PNG_IMAGE_SIZE(image))};
    if (!png_image_finish_read(&image, NULL, picture->pixels, 0, NULL))
        return string_format(arena, "%s", image.message);
    return NULL;
}

const char *picture_encode(Arena *arena, const Picture *picture, String *png)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *bytes = ARENA_UNSET_ARRAY(arena, char, size);

    if (!png_image_write_to_memory(&image, bytes, &size, 0, picture->pixels, 0, NULL))
        return string_format(arena, "%s", image.message);
    *png = (String){bytes, size};
    return NULL;
}
