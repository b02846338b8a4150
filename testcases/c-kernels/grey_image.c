// Turns an image of colour pixels grey, and counts the dark ones.
int getint(void);
void putint(int);

struct pixel { unsigned char red, green, blue, alpha; };
static struct pixel image[4096];
static unsigned char grey[4096];

int main(void) {
  unsigned n = getint(), frames = getint(), dark = 0, total = 0;
  for (unsigned frame = 0; frame < frames; frame++) {
    for (unsigned i = 0; i < n; i++) {
      image[i].red = i + frame;
      image[i].green = i * 7;
      image[i].blue = i / 5;
    }
    for (unsigned i = 0; i < n; i++)
      grey[i] = (299 * image[i].red + 587 * image[i].green + 114 * image[i].blue) / 1000;
    for (unsigned i = 0; i < n; i++) dark += grey[i] < 60, total += grey[i];
  }
  putint(dark ^ total);
  return 0;
}
