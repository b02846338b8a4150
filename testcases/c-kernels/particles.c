// Moves particles in a box, and slows those that are too fast.
int getint(void);
void putint(int);
float sqrtf(float);

static struct particle { float x, y, dx, dy; } all[512];

static void step(struct particle *p, long n) {
  for (long i = 0; i < n; i++) {
    float speed = sqrtf(p[i].dx * p[i].dx + p[i].dy * p[i].dy);
    if (speed > 3) p[i].dx *= 3 / speed, p[i].dy *= 3 / speed;
    p[i].x += p[i].dx, p[i].y += p[i].dy;
    if (p[i].x < 0 || p[i].x > 40) p[i].dx = -p[i].dx;
    p[i].dy += p[i].y > 20 ? -0.5f : 0.5f;
  }
}

int main(void) {
  int n = getint(), steps = getint(), sum = 0;
  for (int i = 0; i < n; i++) all[i] = (struct particle){i % 40, i % 37, i % 7 - 3, i % 5};
  while (steps--) step(all, n);
  for (int i = 0; i < n; i++) sum += (int)(all[i].x * 100 + all[i].y * 10);
  putint(sum);
  return 0;
}
