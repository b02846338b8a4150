// Computes pi by Machin's formula, in limbs of nine decimal digits.
int getint(void);
void putint(int);

enum { BASE = 1000000000 };
typedef unsigned limb;
static limb sum[200], power[200], term[200];

static int divide(limb *out, const limb *in, int n, unsigned divisor) {
  unsigned long long rest = 0;
  limb any = 0;
  for (int i = 0; i < n; i++) {
    rest = rest * BASE + in[i];
    any |= out[i] = rest / divisor;
    rest %= divisor;
  }
  return any != 0;
}

static void add(limb *to, const limb *from, int n, int sign) {
  long long carry = 0;
  while (n--) {
    carry += to[n] + (long long)sign * from[n] + BASE;
    to[n] = carry % BASE;
    carry = carry / BASE - 1;
  }
}

static void add_arctangent(int n, unsigned factor, unsigned x, int sign) {
  for (int i = 0; i < n; i++) power[i] = i ? 0 : factor * x;
  for (unsigned k = 1; divide(power, power, n, x * x); k += 2, sign = -sign) {
    divide(term, power, n, k);
    add(sum, term, n, sign);
  }
}

int main(void) {
  int n = getint() / 9 + 3;
  add_arctangent(n, 16, 5, 1);
  add_arctangent(n, 4, 239, -1);
  putint(sum[1]);
  putint(sum[n - 3]);
  return 0;
}
