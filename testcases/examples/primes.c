// The sieve of Eratosthenes, on a global array.
const int LIMIT = 1000000;
int is_composite[LIMIT];

int main() {
  int n = getint(), i = 2;
  while (i < n) {
    if (!is_composite[i]) {
      putint(i);
      putch(32);
      int multiple = 2 * i;
      while (multiple < n) {
        is_composite[multiple] = 1;
        multiple = multiple + i;
      }
    }
    i = i + 1;
  }
  return 0;
}
