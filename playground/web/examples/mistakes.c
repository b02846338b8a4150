// Run it: the first mistake stops it. Mend that one, and run it again.
int a[10], b[10];

int main() {
  int i = 0, sum;
  while (i <= 10) {
    a[i] = 7;
    sum = sum + a[i];
    i = i + 1;
  }
  putint(sum / b[0]);
  return 0;
}
