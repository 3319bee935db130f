/* The words for an image node's form, which the printer and the parser share. */
#include "dag/image.h"

#define TYPE_WORD(word, type) {word, IMAGE_TYPE_BITS, type}

const ImageFormWord image_form_words[] = {
    TYPE_WORD("dim:1d", IMAGE_TYPE_1D),
    TYPE_WORD("dim:2d", IMAGE_TYPE_2D),
    TYPE_WORD("dim:3d", IMAGE_TYPE_3D),
    TYPE_WORD("dim:cube", IMAGE_TYPE_CUBE),
    TYPE_WORD("dim:1d_array", IMAGE_TYPE_1D_ARRAY),
    TYPE_WORD("dim:2d_array", IMAGE_TYPE_2D_ARRAY),
    TYPE_WORD("dim:2d_msaa", IMAGE_TYPE_2D_MSAA),
    TYPE_WORD("dim:2d_msaa_array", IMAGE_TYPE_2D_MSAA_ARRAY),
#define X(name, bit, word) {word, IMAGE_FORM_##name, IMAGE_FORM_##name},
    IMAGE_FLAGS(X)
#undef X
        {0},
};

void image_form_print(Text *text, ImageForm form)
{
    text_format(text, " mask:%u", image_form_mask(form));
    for (const ImageFormWord *word = image_form_words; word->mask; word++)
        if ((form & word->mask) == word->value)
            text_format(text, " %s", word->word);
}
