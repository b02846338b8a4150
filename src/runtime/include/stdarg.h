/* A program can call a variadic function, but cannot define one, so there is no va_list. */
