#include <ctype.h>

static int between(int c, int first, int last) { return (unsigned)(c - first) <= last - first; }

/* A class is true with the bit that glibc has for it, since programs do print these results. */
int isupper(int c) { return between(c, 'A', 'Z') << 8; }
int islower(int c) { return between(c, 'a', 'z') << 9; }
int isalpha(int c) { return between(c | 32, 'a', 'z') << 10; }
int isdigit(int c) { return between(c, '0', '9') << 11; }
int isxdigit(int c) { return (isdigit(c) || between(c | 32, 'a', 'f')) << 12; }
int isspace(int c) { return (c == ' ' || between(c, '\t', '\r')) << 13; }
int isprint(int c) { return between(c, ' ', '~') << 14; }
int isgraph(int c) { return between(c, '!', '~') << 15; }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return (between(c, 0, 31) || c == 127) << 1; }
int ispunct(int c) { return (isgraph(c) && !isalnum(c)) << 2; }
int isalnum(int c) { return (isalpha(c) || isdigit(c)) << 3; }
int tolower(int c) { return isupper(c) ? c + 32 : c; }
int toupper(int c) { return islower(c) ? c - 32 : c; }

/* glibc's header makes these look-ups in tables, whose indices run from -128 to 255. */
const unsigned short **__ctype_b_loc(void) {
  static unsigned short table[384];
  static const unsigned short *middle;
  if (middle) return &middle;
  for (int c = 0; c < 128; c++)
    table[128 + c] = isupper(c) | islower(c) | isalpha(c) | isdigit(c) | isxdigit(c) | isspace(c) |
                     isprint(c) | isgraph(c) | isblank(c) | iscntrl(c) | ispunct(c) | isalnum(c);
  middle = table + 128;
  return &middle;
}

struct conversion {
  const int *middle;
  int table[384];
};

static const int **filled(struct conversion *it, int is_to_upper) {
  if (it->middle) return &it->middle;
  for (int c = -128; c < 256; c++)
    it->table[128 + c] = c < -1 ? c + 256 : is_to_upper ? toupper(c) : tolower(c);
  it->middle = it->table + 128;
  return &it->middle;
}

const int **__ctype_tolower_loc(void) {
  static struct conversion to_lower;
  return filled(&to_lower, 0);
}

const int **__ctype_toupper_loc(void) {
  static struct conversion to_upper;
  return filled(&to_upper, 1);
}
