// Moves a chain of weights on springs by Verlet's method, with three buffers that take turns.
int getint(void);
void putint(int);
double sqrt(double);

typedef unsigned long size;
static double buffers[3][1024];

static void advance(double *next, const double *now, const double *before, size n) {
  for (size i = 1; i + 1 < n; i++) {
    double left = now[i] - now[i - 1], right = now[i + 1] - now[i];
    next[i] = 2 * now[i] - before[i] + 0.05 * (right / sqrt(1 + right * right) - left / sqrt(1 + left * left));
  }
}

int main(void) {
  size n = getint();
  double *at[3] = {buffers[0], buffers[1], buffers[2]}, highest = 0;
  for (size i = 1; i < n - 1; i++) at[0][i] = at[1][i] = i * (n - i) % 101 / 50.0;
  for (int steps = getint(); steps > 0; steps--) {
    double *oldest = at[0];
    advance(at[2], at[1], oldest, n);
    at[0] = at[1], at[1] = at[2], at[2] = oldest;
  }
  for (size i = 0; i < n; i++)
    if (at[1][i] > highest) highest = at[1][i];
  putint(highest * 1e8);
  return 0;
}
