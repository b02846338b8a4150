// Clusters points in the plane around five centres.
int getint(void);
void putint(int);

enum { CENTRES = 5 };
typedef struct { double x, y; } point;
static point points[2048], centres[CENTRES];
static unsigned char owner[2048];

static double squared_distance(point a, point b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

int main(void) {
  long n = getint();
  int rounds = getint(), digest = 0;
  for (long i = 0; i < n; i++) points[i] = (point){i * 37 % 211 * 0.5, i * 91 % 173 * 0.25};
  for (int c = 0; c < CENTRES; c++) centres[c] = points[c * 17];
  for (int round = 0; round < rounds; round++) {
    for (long i = 0; i < n; i++) {
      int best = 0;
      for (int c = 1; c < CENTRES; c++)
        if (squared_distance(points[i], centres[c]) < squared_distance(points[i], centres[best])) best = c;
      owner[i] = best;
    }
    point sums[CENTRES] = {0};
    int counts[CENTRES] = {0};
    for (long i = 0; i < n; i++) sums[owner[i]].x += points[i].x, sums[owner[i]].y += points[i].y, counts[owner[i]]++;
    for (int c = 0; c < CENTRES; c++)
      if (counts[c]) centres[c] = (point){sums[c].x / counts[c], sums[c].y / counts[c]};
  }
  for (int c = 0; c < CENTRES; c++) digest += (int)(centres[c].x * 1000 + centres[c].y * 10);
  putint(digest);
  return 0;
}
