#ifndef _STDARG_H
#define _STDARG_H

/* The layout is that of x86-64, so a program that is built natively can give it to glibc. */
typedef struct __va_list_tag {
  unsigned gp_offset, fp_offset;
  void *overflow_arg_area, *reg_save_area;
} __builtin_va_list[1];
typedef __builtin_va_list va_list;

void __toyc_va_start(void *list);

#define va_start(list, ...) __toyc_va_start(&(list)->gp_offset)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(to, from) ((void)(*(to) = *(from)))
#define va_end(list) ((void)(list))

#define __builtin_va_start va_start
#define __builtin_va_copy va_copy
#define __builtin_va_end va_end

#endif
