int squares[100];

int main() {
  int n = getint(), sum = 0;
  for (int i = 0; i < n; i++) {
    if (i % 3) squares[i] = i * i;
    sum += squares[i];
  }
  putint(sum);
  return squares[n - 2] % 256;
}
