/* The engines find this variable by its name, and set it when one of their functions fails. */
static int __toyc_errno;

int *__errno_location(void) { return &__toyc_errno; }
