#include <string.h>

/* The machine's address of what a pointer leads to. Instruction selection expands this call. */
long __toyc_address(const void *pointer);

/* What `printf` on the GPU must be given for a pointer, which is argument `position` after `format`:
   the machine's address for `%s` and `%n`, and for any other conversion the pointer's own bits. */
long __toyc_printed(const char *format, int position, const void *pointer) {
  for (int is_in_conversion = 0; *format; format++) {
    char c = *format;
    if (c == '%') {
      is_in_conversion = !is_in_conversion;
    } else if (is_in_conversion && (c == '*' || !strchr("-+ #'.0123456789hljztqL", c))) {
      if (position-- == 0) return c == 's' || c == 'n' ? __toyc_address(pointer) : (long)pointer;
      is_in_conversion = c == '*';
    }
  }
  return 0;
}
