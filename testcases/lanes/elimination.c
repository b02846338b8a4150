// Gaussian elimination modulo a prime: triangular loops over the rows of one flat array.
const int P = 10007;
int m[10000];

int inverse(int a) {
  int result = 1;
  for (int e = P - 2; e > 0; e = e / 2) {
    if (e % 2 == 1) result = result * a % P;
    a = a * a % P;
  }
  return result;
}

int main() {
  int n = getint(), sum = 0;
  for (int i = 0; i < n * n; i++) m[i] = (i * i % P * 17 + i / 3 * 5 + 1) % P * (i % 97 + 1) % P;
  for (int k = 0; k < n; k++) {
    int scale = inverse(m[k * n + k]);
    for (int j = k; j < n; j++) m[k * n + j] = m[k * n + j] * scale % P;
    for (int i = k + 1; i < n; i++)
      for (int j = n - 1; j >= k; j--)
        m[i * n + j] = (m[i * n + j] + (P - m[i * n + k]) * m[k * n + j]) % P;
  }
  for (int i = 0; i < n * n; i++) sum = sum + m[i];
  putint(sum);
  putch(10);
  return 0;
}
