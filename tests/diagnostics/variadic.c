#include <stdarg.h>
int fixed(int n) {
  va_list list;
  va_start(list, n);
  va_arg(list, float);
  return va_arg(n, int);
}
