// `step` is stored once, before the loop, and read on every trip.
int main() {
  int step = getint(), i = 0;
  while (i < 4) {
    putint(i * step);
    putch(32);
    i = i + 1;
  }
  return 0;
}
