// Each loop's start or bound is a result of the loop before, and all of them are unrolled.
int a[200];
int main() {
  int n = getint(), i = 0, s = 0, j = 0;
  do { s = s * 3 % 7 + i; i = i + 1; } while (i < n);
  do { a[i] = s + i; i = i + 1; } while (i < 2 * n);
  do { s = s * 5 + a[j]; j = j + 1; } while (j < i);
  putint(s);
  return j;
}
