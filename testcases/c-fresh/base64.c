// Encodes bytes as text, three into four, and decodes them again.
int getint(void);
void putint(int);

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static unsigned char plain[3072], values[128];
static char text[4096];

static unsigned long encode(char *out, const unsigned char *in, unsigned long n) {
  const char *start = out;
  for (; n >= 3; n -= 3, in += 3) {
    unsigned group = in[0] << 16 | in[1] << 8 | in[2];
    for (int shift = 18; shift >= 0; shift -= 6) *out++ = digits[group >> shift & 63];
  }
  return out - start;
}

static void decode(unsigned char *out, const char *in, const char *end) {
  for (; in != end; in += 4, out += 3) {
    unsigned group = 0;
    for (int k = 0; k < 4; k++) group = group << 6 | values[(int)in[k]];
    out[0] = group >> 16, out[1] = group >> 8, out[2] = group;
  }
}

int main(void) {
  int n = getint(), rounds = getint(), sum = 0;
  for (int i = 0; i < 64; i++) values[(int)digits[i]] = (i + 1) % 64;
  for (int i = 0; i < n; i++) plain[i] = i * 131 >> 2;
  for (int round = 0; round < rounds; round++) decode(plain, text, text + encode(text, plain, n));
  for (int i = 0; i < n; i++) sum += plain[i] * (i % 5);
  putint(sum);
  return 0;
}
