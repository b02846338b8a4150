#ifndef _STDDEF_H
#define _STDDEF_H

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef int wchar_t;

static void *const NULL = 0;
#define NULL NULL
#define offsetof(type, member) ((size_t)&((type *)0)->member)

#endif
