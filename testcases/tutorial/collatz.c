// Prints the Collatz sequence after n, and returns its length. docs/tutorial.md follows it.
int walk(int n, int gap) {
  int steps = 0;
  while (n != 1) {
    int next = n / 2;
    if (n % 2 == 1) next = 3 * n + 1;
    n = next;
    putint(n);
    putch(gap);
    steps = steps + 1;
  }
  return steps;
}

int main() {
  putint(walk(getint(), 32));
  putch(10);
  return 0;
}
