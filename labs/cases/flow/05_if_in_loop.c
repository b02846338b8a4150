// Paths meet after the `if`, and what has met there meets the first value at the loop's test.
int main() {
  int n = getint(), i = 0, odd = 0;
  while (i < n) {
    if (i % 2 == 1)
      odd = odd + i;
    i = i + 1;
  }
  putint(odd);
  return 0;
}
