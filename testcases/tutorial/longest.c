// The longest Collatz walk that starts below n, and a sum of the steps in which earlier walks fade.
int length[1000], so_far[1000];

int main() {
  int n = getint(), longest = 0;
  for (int i = 1; i < n; i++) {
    int x = i, steps = 0;
    while (x != 1) {
      if (x % 2 == 0) x = x / 2;
      else x = 3 * x + 1;
      steps = steps + 1;
    }
    length[i] = steps;
    if (steps > longest) longest = steps;
  }
  for (int i = 1; i < n; i++) so_far[i] = so_far[i - 1] / 2 + length[i];
  putint(longest);
  putch(32);
  putint(so_far[n - 1]);
  putch(10);
  return 0;
}
