// `mode` stays 1 because the branch is never taken, and that is never taken because `mode` stays 1.
int main() {
  int mode = 1, n = getint(), sum = 0;
  while (n > 0) {
    if (mode != 1)
      mode = mode + n;
    sum = sum + mode * 3;
    n = n - 1;
  }
  putint(sum);
  return mode;
}
