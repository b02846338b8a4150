// Frames are small enough for 100,000 of them to fit in scratch.
int count(int n) {
  if (n == 0) return 0;
  return count(n - 1) + 1;
}

int main() {
  putint(count(getint()));
  return 0;
}
