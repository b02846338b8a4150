int sign(int x) {
  if (x > 0) return 1;
}
int main() {
  int a[3] = {}, total;
  total += a[3];
  if (total = 1) return total / 0;
  return sign(total);
}
