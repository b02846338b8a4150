// Copying a variable that was never assigned is harmless, even where the memory last held a
// value that another function gave up.
int busy(int a, int b) {
  int c = a + b;
  return c * c;
}

int pick(int n) {
  int chosen, copy;
  if (n > 0) chosen = n;
  copy = chosen;
  if (n > 0) return copy;
}

int main() {
  int total = busy(1, 2);
  total = total + pick(0);
  return total + pick(4);
}
