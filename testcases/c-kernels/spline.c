// Evaluates a cubic and its slope on a grid, and finds where the curve is lowest.
int getint(void);
void putint(int);

static double xs[2000], ys[2000], slopes[2000];

int main(void) {
  int n = getint(), curves = getint(), result = 0;
  for (int i = 0; i < n; i++) xs[i] = 4.0 * i / n - 2;
  for (int curve = 1; curve <= curves; curve++) {
    double a = 0.3 * curve, b = -0.7, c = 1.1 - curve, before = 0;
    for (int i = 0; i < n; i++) ys[i] = ((a * xs[i] + b) * xs[i] + c) * xs[i];
    for (int i = 0; i < n; i++) slopes[i] = ys[i] - before, before = ys[i];
    int lowest = 0;
    double least = 1e9;
    for (int i = n / 3; i < n; i++)
      if (ys[i] < least) least = ys[i], lowest = i;
    result += lowest + (int)(slopes[n - 1] * 1e5);
  }
  putint(result);
  return 0;
}
