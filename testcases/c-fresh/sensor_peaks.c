// Smooths a signal, lists where it jumps, and finds its deepest point.
int getint(void);
void putint(int);

static float raw[4096], smooth[4096];
static unsigned short jumps[4096];

int main(void) {
  int n = getint(), passes = getint();
  unsigned digest = 0;
  for (int i = 0; i < n; i++) raw[i] = (i * i % 97 - 48) * 0.125f + i % 300 * 0.01f;
  for (int pass = 1; pass <= passes; pass++) {
    for (const float *in = raw + 1; in < raw + n - 1; in++) smooth[in - raw] = (in[-1] + 2 * in[0] + in[1]) / 4;
    int count = 0, deepest = 0;
    float before = 0;
    for (int i = 0; i < n; i++) {
      if (smooth[i] - before > 0.5f * pass) jumps[count++] = i;
      before = smooth[i];
    }
    for (int i = 1; i < n; i++)
      if (smooth[i] < smooth[deepest]) deepest = i;
    raw[deepest] = 0;
    digest = digest * 33 + count + deepest + jumps[count / 2];
  }
  putint(digest >> 1);
  return 0;
}
