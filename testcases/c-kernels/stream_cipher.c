// Encrypts a buffer with a toy cipher of additions, rotations and exclusive ors.
int getint(void);
void putint(int);

static unsigned char data[8192];

static unsigned turn(unsigned x, int by) { return x << by | x >> (32 - by); }

static void scramble(unsigned s[4]) {
  for (int round = 0; round < 6; round++) {
    s[0] += s[1], s[3] = turn(s[3] ^ s[0], 13);
    s[2] += s[3], s[1] = turn(s[1] ^ s[2], 9);
  }
}

int main(void) {
  int n = getint();
  unsigned state[4] = {n, 0x1badcafe, 77, 0x5eed5eed}, check = 0;
  for (int block = 0; block + 16 <= n; block += 16) {
    scramble(state);
    for (int i = 0; i < 16; i++) data[block + i] ^= state[i / 4] >> 8 * (i % 4);
  }
  for (int i = 0; i < n; i++) check = turn(check, 5) + data[i];
  putint(check >> 1);
  return 0;
}
