// The loop's test is reached from above, and again from the end of the body.
int main() {
  int n = getint(), i = 1, sum = 0;
  while (i <= n) {
    sum = sum + i * i;
    i = i + 1;
  }
  putint(sum);
  return i;
}
