__attribute__((unused, noinline)) static int quiet(void) { return 0; }
__attribute__((constructor)) void early(void) {}
void release(int *p) {}
#pragma pack(3)
int main(void) { int x __attribute__((__cleanup__(release))) = 0; }
