#ifndef _STDIO_H
#define _STDIO_H

#include <stddef.h>

#define EOF (-1)
#define BUFSIZ 8192
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define FOPEN_MAX 16
#define FILENAME_MAX 4096
#define L_tmpnam 20
#define TMP_MAX 238328
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

typedef struct _IO_FILE FILE;
typedef struct { long offset, state; } fpos_t;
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

/* A `va_list` is passed as a pointer to this. */
struct __va_list_tag;
int vprintf(const char *format, struct __va_list_tag *list);
int vfprintf(FILE *stream, const char *format, struct __va_list_tag *list);
int vsprintf(char *buffer, const char *format, struct __va_list_tag *list);
int vsnprintf(char *buffer, size_t size, const char *format, struct __va_list_tag *list);
int vscanf(const char *format, struct __va_list_tag *list);
int vfscanf(FILE *stream, const char *format, struct __va_list_tag *list);
int vsscanf(const char *text, const char *format, struct __va_list_tag *list);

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

FILE *fopen(const char *name, const char *mode);
FILE *freopen(const char *name, const char *mode, FILE *stream);
FILE *tmpfile(void);
int fclose(FILE *stream);
char *tmpnam(char *name);
int remove(const char *name);
int rename(const char *from, const char *to);

int fseek(FILE *stream, long offset, int origin);
long ftell(FILE *stream);
void rewind(FILE *stream);
int fgetpos(FILE *stream, fpos_t *place);
int fsetpos(FILE *stream, const fpos_t *place);

void perror(const char *text);
void clearerr(FILE *stream);
int feof(FILE *stream);
int ferror(FILE *stream);
int fflush(FILE *stream);
void setbuf(FILE *stream, char *buffer);
int setvbuf(FILE *stream, char *buffer, int mode, size_t size);

#endif
