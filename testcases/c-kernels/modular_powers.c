// Sums binomial coefficients modulo a prime, with inverses by fast powers.
int getint(void);
void putint(int);

typedef long long wide;
static const wide PRIME = 998244353;
static wide factorial[1000];

static wide power(wide base, wide exponent) {
  wide result = 1;
  for (; exponent; exponent >>= 1, base = base * base % PRIME)
    if (exponent & 1) result = result * base % PRIME;
  return result;
}

int main(void) {
  int n = getint();
  wide sum = 0;
  factorial[0] = 1;
  for (int i = 1; i <= n; i++) factorial[i] = factorial[i - 1] * i % PRIME;
  for (int k = 0; k <= n; k += 3)
    sum = (sum + factorial[n] * power(factorial[k] * factorial[n - k] % PRIME, PRIME - 2)) % PRIME;
  putint(sum);
  return 0;
}
