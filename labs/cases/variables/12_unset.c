// On one path `best` has no value yet. That path never reads it.
int main() {
  int n = getint(), i = 0, best;
  while (i < n) {
    int next = getint();
    if (i == 0 || next > best)
      best = next;
    i = i + 1;
  }
  putint(best);
  return 0;
}
