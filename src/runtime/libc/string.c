#include <ctype.h>
#include <string.h>

/* LLVM's memory intrinsics call these two. Addresses have 32 bits on the GPU, and so has a size. */
void __toyc_move(char *to, const char *from, unsigned size) {
  unsigned whole = ((unsigned long)to | (unsigned long)from) & 3 ? 0 : size & ~3u;
  if (to <= from) {
    int at = 0;
    for (; at != whole; at += 4) *(int *)(to + at) = *(const int *)(from + at);
    for (; at != size; at++) to[at] = from[at];
  } else {
    int at = size;
    while (at != whole) at--, to[at] = from[at];
    while (at != 0) at -= 4, *(int *)(to + at) = *(const int *)(from + at);
  }
}

void __toyc_set(char *to, unsigned char byte, unsigned size) {
  char *end = to + size, *last_word = (unsigned long)to & 3 ? to : to + (size & ~3u);
  for (unsigned word = byte * 0x01010101u; to != last_word; to += 4) *(int *)to = word;
  while (to != end) *to++ = byte;
}

void *memmove(void *to, const void *from, size_t size) {
  __toyc_move(to, from, size);
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  __toyc_set(to, byte, size);
  return to;
}

int memcmp(const void *first, const void *second, size_t size) {
  const unsigned char *a = first, *b = second;
  for (; size; size--, a++, b++)
    if (*a != *b) return *a - *b;
  return 0;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

void *memchr(const void *bytes, int byte, size_t size) {
  for (const char *at = bytes; size; size--, at++)
    if (*at == (char)byte) return (void *)at;
  return NULL;
}

size_t strlen(const char *text) {
  int length = 0;
  while (text[length]) length++;
  return length;
}

size_t strnlen(const char *text, size_t limit) {
  int length = 0;
  while (length < limit && text[length]) length++;
  return length;
}

char *stpcpy(char *to, const char *from) {
  while ((*to = *from++)) to++;
  return to;
}

char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  memset(to + length, 0, size - length);
  return memmove(to, from, length);
}

/* LLVM's optimiser turns other calls, and loops, into calls of these four. */
char *stpncpy(char *to, const char *from, size_t size) {
  return strncpy(to, from, size) + strnlen(from, size);
}

void *mempcpy(void *to, const void *from, size_t size) {
  return (char *)memmove(to, from, size) + size;
}

void *memrchr(const void *bytes, int byte, size_t size) {
  for (const char *at = (const char *)bytes + size; size; size--)
    if (*--at == (char)byte) return (void *)at;
  return NULL;
}

size_t wcslen(const int *text) {
  int length = 0;
  while (text[length]) length++;
  return length;
}

char *strcat(char *to, const char *from) {
  stpcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t limit) {
  size_t length = strnlen(from, limit);
  char *end = memmove(to + strlen(to), from, length);
  end[length] = 0;
  return to;
}

int strcmp(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return (unsigned char)*a - (unsigned char)*b;
}

int strncmp(const char *a, const char *b, size_t limit) {
  while (limit && *a && *a == *b) limit--, a++, b++;
  return limit ? (unsigned char)*a - (unsigned char)*b : 0;
}

int strncasecmp(const char *a, const char *b, size_t limit) {
  for (; limit; limit--, a++, b++) {
    int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
    if (difference || !*a) return difference;
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, -1); }

char *strchr(const char *text, int c) {
  for (; *text != (char)c; text++)
    if (!*text) return NULL;
  return (char *)text;
}

char *strrchr(const char *text, int c) {
  const char *last = NULL;
  do
    if (*text == (char)c) last = text;
  while (*text++);
  return (char *)last;
}

/* Only a stretch of the text that has the part's hash is compared with it, and each hash follows from
   the one before (Karp and Rabin, "Efficient Randomized Pattern-Matching Algorithms", 1987). */
char *strstr(const char *text, const char *part) {
  enum { BASE = 16777619 };
  unsigned wanted = 0, hash = 0, power = 1, length = 0;
  for (; part[length]; length++, power *= BASE) {
    if (!text[length]) return NULL;
    wanted = wanted * BASE + part[length];
    hash = hash * BASE + text[length];
  }
  for (; hash != wanted || memcmp(text, part, length); text++) {
    if (!text[length]) return NULL;
    hash = hash * BASE + text[length] - text[0] * power;
  }
  return (char *)text;
}

size_t strspn(const char *text, const char *set) {
  int length = 0;
  while (text[length] && strchr(set, text[length])) length++;
  return length;
}

size_t strcspn(const char *text, const char *set) {
  int length = 0;
  while (!strchr(set, text[length])) length++;
  return length;
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strtok(char *text, const char *separators) {
  static char *rest;
  if (!text) text = rest;
  text += strspn(text, separators);
  rest = text + strcspn(text, separators);
  if (rest == text) return NULL;
  if (*rest) *rest++ = 0;
  return text;
}
