// Square roots by Newton's method.
float root(float x) {
  float guess = x, previous = 0;
  while (guess != previous) {
    previous = guess;
    guess = (guess + x / guess) / 2;
  }
  return guess;
}

int main() {
  int count = getint();
  while (count > 0) {
    putfloat(root(getfloat()));
    putch(10);
    count = count - 1;
  }
  return 0;
}
