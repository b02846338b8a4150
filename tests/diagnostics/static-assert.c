_Static_assert(sizeof(long) == 4, "needs 32 bits");
int main() {}
