#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The engines fill this in as they do `main`'s arguments: see `start.c`. */
static char *__toyc_environment[1 << 17];

char *getenv(const char *name) {
  size_t length = strlen(name);
  for (char **entry = __toyc_environment; *entry; entry++)
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
  return NULL;
}

/* There is no shell. A command ends as it does where the shell cannot find it. */
int system(const char *command) {
  if (!command) return 0;
  fprintf(stderr, "%s: not run, since toyc gives a program no shell\n", command);
  return 127 << 8;
}

char *tmpnam(char *name) {
  static char own[L_tmpnam];
  static int count;
  if (!name) name = own;
  for (FILE *taken; sprintf(name, "temporary%d", ++count), taken = fopen(name, "r");) fclose(taken);
  return name;
}

struct handlers {
  int count;
  void (*all[1024])(void);
};

static struct handlers at_exit, at_quick;

static int add_handler(struct handlers *list, void (*handler)(void)) {
  if (list->count == sizeof list->all / sizeof *list->all) return -1;
  list->all[list->count++] = handler;
  return 0;
}

static void end_after(struct handlers *list, int status) {
  while (list->count) list->all[--list->count]();
  _Exit(status);
}

int atexit(void (*handler)(void)) { return add_handler(&at_exit, handler); }
int at_quick_exit(void (*handler)(void)) { return add_handler(&at_quick, handler); }
void quick_exit(int status) { end_after(&at_quick, status); }

/* This takes the place of `exit` in a program that calls `atexit`. */
void __toyc_exit_after_handlers(int status) { end_after(&at_exit, status); }

/* The only locale is "C", in which each character is one byte of ASCII. */
int mbtowc(wchar_t *to, const char *text, size_t size) {
  if (!text) return 0;
  if (!size || *text < 0) return errno = EILSEQ, -1;
  if (to) *to = *text;
  return *text != 0;
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }

int wctomb(char *to, wchar_t c) {
  if (!to) return 0;
  if (c & ~0x7f) return errno = EILSEQ, -1;
  *to = c;
  return 1;
}

size_t mbstowcs(wchar_t *to, const char *text, size_t room) {
  size_t count = 0;
  for (int size; (!to || count < room) && (size = mbtowc(to ? to + count : NULL, text + count, 1)); count++)
    if (size < 0) return -1;
  return count;
}

size_t wcstombs(char *to, const wchar_t *text, size_t room) {
  size_t count = 0;
  for (char spare; !to || count < room; count++) {
    if (wctomb(to ? to + count : &spare, text[count]) < 0) return -1;
    if (!text[count]) break;
  }
  return count;
}
