/* Remarks: why a pass did the costly thing. */
#include "support/remarks.h"

void remark(Remarks *remarks, RemarkKind kind, Location location, const char *format, ...)
{
    if (!remarks)
        return;

    Text message = {.arena = remarks->arena};
    va_list arguments;

    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(remarks->arena, &remarks->list, (Remark){kind, location, message.bytes});
}
