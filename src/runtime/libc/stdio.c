#include <stdio.h>
#include <stdlib.h>

/* The engines know a stream by its number. */
FILE *stdin = (FILE *)1;
FILE *stdout = (FILE *)2;
FILE *stderr = (FILE *)3;

int getc(FILE *stream) { return fgetc(stream); }
int putc(int c, FILE *stream) { return fputc(c, stream); }

char *fgets(char *buffer, int size, FILE *stream) {
  int length = 0, c = 0;
  while (length < size - 1 && c != '\n' && (c = fgetc(stream)) != EOF) buffer[length++] = c;
  if (size <= 0 || (length == 0 && c == EOF)) return NULL;
  buffer[length] = 0;
  return buffer;
}

char *gets(char *buffer) {
  int length = 0, c;
  while ((c = getchar()) != EOF && c != '\n') buffer[length++] = c;
  if (length == 0 && c == EOF) return NULL;
  buffer[length] = 0;
  return buffer;
}

void rewind(FILE *stream) { fseek(stream, 0, SEEK_SET), clearerr(stream); }
int fgetpos(FILE *stream, fpos_t *place) { return (place->offset = ftell(stream)) < 0 ? -1 : 0; }
int fsetpos(FILE *stream, const fpos_t *place) { return fseek(stream, place->offset, SEEK_SET); }

void setbuf(FILE *stream, char *buffer) {}
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) { return 0; }

void __assert_fail(const char *claim, const char *file, unsigned line, const char *function) {
  fprintf(stderr, "%s:%d: Assertion `%s' failed.\n", file, line, claim);
  abort();
}
