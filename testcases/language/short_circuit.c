// Only the operands that matter run, from left to right, in conditions and as values.
int say(int digit, int result) {
  putint(digit);
  return result;
}

int main() {
  if (say(1, 0) && say(2, 1) || say(3, 1) && !say(4, 0)) putch(10);
  int value = (say(5, 0) || say(6, 7)) + (say(7, 0) && say(8, 1)) * 10;
  putch(10);
  putint(say(1, 10) - say(2, 3) * say(3, 2));
  putch(10);
  if (0.0 || .5) if (value == 0) putint(0); else putint(9);
  return value;
}
