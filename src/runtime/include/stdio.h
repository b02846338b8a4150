#ifndef _STDIO_H
#define _STDIO_H

#include <stddef.h>

/* Not macros alone, so that a SysY program may use these names for its own. */
enum { EOF = -1, BUFSIZ = 8192 };
#define EOF EOF
#define BUFSIZ BUFSIZ
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

/* There are no files but these three. */
typedef struct _IO_FILE FILE;
extern FILE *stdin;
extern FILE *stdout;
extern FILE *stderr;

int printf(const char *format, ...);
int fprintf(FILE *stream, const char *format, ...);
int sprintf(char *buffer, const char *format, ...);
int snprintf(char *buffer, size_t size, const char *format, ...);
int scanf(const char *format, ...);
int fscanf(FILE *stream, const char *format, ...);
int sscanf(const char *text, const char *format, ...);

int putchar(int c);
int putc(int c, FILE *stream);
int fputc(int c, FILE *stream);
int puts(const char *text);
int fputs(const char *text, FILE *stream);
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);

int getchar(void);
int getc(FILE *stream);
int fgetc(FILE *stream);
int ungetc(int c, FILE *stream);
char *gets(char *buffer);
char *fgets(char *buffer, int size, FILE *stream);
size_t fread(void *items, size_t size, size_t count, FILE *stream);

int feof(FILE *stream);
int ferror(FILE *stream);
int fflush(FILE *stream);
void setbuf(FILE *stream, char *buffer);
int setvbuf(FILE *stream, char *buffer, int mode, size_t size);

#endif
