// `i` is 0 on the first trip only. `scale` is 6 on all of them.
int main() {
  int i = 0, sum = 0, scale = 6;
  while (i < 5) {
    sum = sum + i * (scale + 1);
    i = i + 1;
  }
  putint(sum);
  return 0;
}
