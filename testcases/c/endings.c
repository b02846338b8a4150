// Errors, handlers at exit, and the smaller functions of stdlib.h.
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int state;
volatile double minus_one = -1, huge = 1e4;

static void *refuse(size_t size) { return NULL; }
static void first(void) { printf("first %d\n", state); }
static void second(void) { printf("second %d\n", state++); }

#define FAILS(call) (errno = 0, result = (call), printf("%d ", errno))

int main(void) {
  volatile double result;
  FAILS(strtol("99999999999999999999", NULL, 10)), FAILS(strtol("12", NULL, 10));
  FAILS(strtod("1e999", NULL)), FAILS(strtod("1e-999", NULL)), FAILS(strtod("0.0e-999", NULL));
  FAILS(strtof("inf", NULL)), FAILS(sqrt(minus_one)), FAILS(exp(huge)), FAILS(exp(-huge));
  FAILS(log(minus_one + 1)), FAILS(log(-minus_one));
  // LLVM takes a direct call of malloc to leave errno alone.
  void *(*allocate)(size_t) = getchar() == EOF ? malloc : refuse;
  FAILS(!allocate(-1));
  putchar('\n');

  wchar_t wide[4];
  char narrow[4];
  printf("%d ", (int)mbstowcs(wide, "abc", 4));
  printf("%d ", (int)wcstombs(narrow, wide, 4));
  printf("%s %d %d\n", narrow, mblen("x", 1), !getenv("A VARIABLE THAT IS NOT SET"));

  atexit(first), atexit(second);
  state = 5;
  return 3;
}
