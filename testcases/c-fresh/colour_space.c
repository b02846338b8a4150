// Turns pixels from red, green and blue into brightness and colour, brightens them, and turns them back.
int getint(void);
void putint(int);

struct rgb { unsigned char r, g, b; };
static struct rgb image[4096];
static short luma[4096], blue[4096], red[4096];

static unsigned char clip(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

int main(void) {
  unsigned n = getint(), rounds = getint(), sum = 0;
  for (unsigned i = 0; i < n; i++) image[i] = (struct rgb){i * 5, i * i >> 3, 255 - i / 12};
  while (rounds--) {
    for (unsigned i = 0; i < n; i++) {
      struct rgb it = image[i];
      luma[i] = (77 * it.r + 150 * it.g + 29 * it.b) >> 8;
      blue[i] = (it.b - luma[i]) * 144 / 256;
      red[i] = (it.r - luma[i]) * 183 / 256;
    }
    for (unsigned i = 0; i < n; i++) {
      int y = luma[i] + 3;
      image[i].r = clip(y + (359 * red[i] >> 8));
      image[i].g = clip(y - ((88 * blue[i] + 183 * red[i]) >> 8));
      image[i].b = clip(y + (454 * blue[i] >> 8));
    }
  }
  for (unsigned i = 0; i < n; i++) sum += image[i].r + 2 * image[i].g + 3 * image[i].b;
  putint(sum);
  return 0;
}
