// Prices bonds at several rates of interest, and adds up the portfolio in whole cents.
int getint(void);
void putint(int);

struct bond { double coupon; long face; short years; _Bool is_held; };
static struct bond bonds[1024];

static double price(const struct bond *it, double rate) {
  double value = it->face;
  for (int year = 0; year < it->years; year++) value = (value + it->coupon * it->face) / (1 + rate);
  return value;
}

int main(void) {
  int n = getint(), steps = getint();
  long long digest = 0;
  for (int i = 0; i < n; i++) bonds[i] = (struct bond){i % 9 * 0.005, 1000L * (1 + i % 50), 1 + i * 7 % 10, i % 11 != 0};
  for (int step = 0; step < steps; step += 4) {
    long long total = 0;
    for (const struct bond *it = bonds; it != bonds + n; it++)
      if (it->is_held) total += (long long)(price(it, step * 0.002) * 100);
    digest ^= total;
  }
  putint(digest % 1000000007);
  return 0;
}
