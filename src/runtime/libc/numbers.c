#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int digit_value(int c) { return isdigit(c) ? c - '0' : isalpha(c) ? tolower(c) - 'a' + 10 : 36; }

/* A number that is out of range becomes the nearest that is in it. */
static unsigned long read_integer(const char *text, char **end, int base, int is_signed) {
  if (base < 0 || base == 1 || base > 36) return errno = EINVAL, 0;
  const char *at = text;
  while (isspace(*at)) at++;
  int is_negative = *at == '-', overflows = 0;
  at += is_negative || *at == '+';
  if ((base == 0 || base == 16) && *at == '0' && tolower(at[1]) == 'x' && isxdigit(at[2]))
    at += 2, base = 16;
  if (base == 0) base = *at == '0' ? 8 : 10;

  const char *first = at;
  unsigned long value = 0, most = is_signed ? LONG_MAX + (unsigned long)is_negative : ULONG_MAX;
  for (int digit; (digit = digit_value(*at)) < base; at++) {
    overflows |= value >> 56 && value > (most - digit) / base;
    value = value * base + digit;
  }
  if (end) *end = (char *)(at == first ? text : at);
  if (overflows) errno = ERANGE;
  return overflows ? most : is_negative ? -value : value;
}

long strtol(const char *text, char **end, int base) { return read_integer(text, end, base, 1); }
long long strtoll(const char *text, char **end, int base) { return strtol(text, end, base); }
unsigned long strtoul(const char *text, char **end, int base) { return read_integer(text, end, base, 0); }
unsigned long long strtoull(const char *text, char **end, int base) { return strtoul(text, end, base); }
long atol(const char *text) { return strtol(text, NULL, 10); }
long long atoll(const char *text) { return atol(text); }
int atoi(const char *text) { return atol(text); }

static const char *after_digits(const char *at, int base) {
  while (digit_value(*at) < base) at++;
  return at;
}

/* Where the number ends that starts at `first`, after its sign. That is `first` if there is none. */
static const char *end_of_float(const char *first) {
  const char *at = first;
  if (!strncasecmp(at, "inf", 3)) return at + (strncasecmp(at, "infinity", 8) ? 3 : 8);
  if (!strncasecmp(at, "nan", 3)) {
    if (at[3] != '(') return at + 3;
    for (at += 4; isalnum(*at) || *at == '_';) at++;
    return *at == ')' ? at + 1 : first + 3;
  }
  int base = 10;
  if (*at == '0' && tolower(at[1]) == 'x' && isxdigit(at[2 + (at[2] == '.')])) base = 16, at += 2;
  if (digit_value(at[*at == '.']) >= base) return first;
  at = after_digits(at, base);
  if (*at == '.') at = after_digits(at + 1, base);
  if (tolower(*at) != (base == 16 ? 'p' : 'e')) return at;
  const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
  return isdigit(*exponent) ? after_digits(exponent, 10) : at;
}

/* `sscanf` cannot give back the `e+` of `1e+`, so it is told how long the number is. Returns
   whether the text stands for a number other than zero, infinity and NaN. */
static int read_float(const char *text, char **end, const char *conversion, void *result) {
  const char *sign = text;
  while (isspace(*sign)) sign++;
  const char *first = sign + (*sign == '+' || *sign == '-'), *last = end_of_float(first);
  if (end) *end = (char *)(last == first ? text : last);
  if (last == first) return 0;
  char format[16];
  sprintf(format, "%%%d%s", (int)(last - sign), conversion);
  sscanf(sign, format, result);
  int is_hexadecimal = *first == '0' && first + 1 != last && tolower(first[1]) == 'x';
  for (first += 2 * is_hexadecimal; first != last && (*first == '0' || *first == '.');) first++;
  return first != last && digit_value(*first) < (is_hexadecimal ? 16 : 10);
}

static int is_outside(double value, double least, double most) {
  return value > most || value < -most || (value < least && value > -least);
}

double strtod(const char *text, char **end) {
  double value = 0;
  if (read_float(text, end, "lf", &value) && is_outside(value, DBL_MIN, DBL_MAX)) errno = ERANGE;
  return value;
}

float strtof(const char *text, char **end) {
  float value = 0;
  if (read_float(text, end, "f", &value) && is_outside(value, FLT_MIN, FLT_MAX)) errno = ERANGE;
  return value;
}

double atof(const char *text) { return strtod(text, NULL); }
