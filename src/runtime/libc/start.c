/* Starts a program whose `main` has parameters, or that calls `atexit`. END is `exit` for the
   latter, and otherwise `return`. */
void exit(int status);
int own_main(int count, char **arguments, char **environment);

/* A kernel takes no arguments, so whoever launches it writes them here first: the pointers, a null
   pointer, and then the strings. If nobody does, both lists are empty. */
static char *__toyc_arguments[1 << 17], *__toyc_environment[1 << 17];

int main(void) {
  static char no_name[1];
  if (!__toyc_arguments[0]) __toyc_arguments[0] = no_name;
  int count = 1;
  while (__toyc_arguments[count]) count++;
  END(own_main(count, __toyc_arguments, __toyc_environment));
}
