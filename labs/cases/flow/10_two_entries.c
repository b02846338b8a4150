// A loop that can be entered at two places, so that neither dominates the other.
int walk(int n) {
  int steps = 0;
  if (n % 2 == 1)
    goto odd;
even:
  n = n / 2;
  steps = steps + 1;
odd:
  if (n > 1) {
    n = n - n % 2;
    steps = steps + 10;
    goto even;
  }
  return steps;
}

int main() {
  putint(walk(12));
  putch(32);
  putint(walk(21));
  return 0;
}
