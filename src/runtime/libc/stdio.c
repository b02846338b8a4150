#include <stdio.h>

/* The engines know a stream by the two lowest bits of its address. */
FILE *stdin = (FILE *)1, *stdout = (FILE *)2, *stderr = (FILE *)3;

int fgetc(FILE *stream) { return stream == stdin ? getchar() : EOF; }
int getc(FILE *stream) { return fgetc(stream); }
int putc(int c, FILE *stream) { return stream == stdout ? putchar(c) : fputc(c, stream); }

int fputs(const char *text, FILE *stream) {
  while (*text) putc(*text++, stream);
  return 1;
}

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

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
  for (const char *at = items, *end = at + size * count; at != end; at++) putc(*at, stream);
  return size ? count : 0;
}

size_t fread(void *items, size_t size, size_t count, FILE *stream) {
  char *at = items, *end = at + size * count;
  for (int c; at != end && (c = fgetc(stream)) != EOF;) *at++ = c;
  return size ? (at - (char *)items) / size : 0;
}

int ferror(FILE *stream) { return 0; }
void setbuf(FILE *stream, char *buffer) {}
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) { return 0; }
