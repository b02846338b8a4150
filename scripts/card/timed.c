/* Work that -O3 shares among the lanes: the longest Collatz walk below a bound. */
int main() {
  int bound = getint(), longest = 0;
  for (int start = 1; start < bound; start++) {
    int steps = 0;
    for (int n = start; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    if (steps > longest) longest = steps;
  }
  putint(longest);
  return 0;
}
