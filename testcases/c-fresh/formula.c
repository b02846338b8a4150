// Evaluates a formula over fractions by recursive descent, for many values of x.
int getint(void);
void putint(int);

typedef struct { long top, bottom; } fraction;
static const char *next;
static long x;

static fraction reduced(long top, long bottom) {
  long a = top < 0 ? -top : top, b = bottom;
  while (b) { long rest = a % b; a = b, b = rest; }
  return (fraction){top / a, bottom / a};
}

static fraction sum(void);

static fraction atom(void) {
  fraction it = {0, 1};
  switch (*next) {
    case '(': next++, it = sum(), next++; break;
    case 'x': next++, it.top = x; break;
    default: while (*next >= '0' && *next <= '9') it.top = it.top * 10 + *next++ - '0';
  }
  return it;
}

static fraction product(void) {
  fraction a = atom();
  while (*next == '*' || *next == '/') {
    char op = *next++;
    fraction b = atom();
    a = op == '*' ? reduced(a.top * b.top, a.bottom * b.bottom) : reduced(a.top * b.bottom, a.bottom * b.top);
  }
  return a;
}

static fraction sum(void) {
  fraction a = product();
  while (*next == '+' || *next == '-') {
    int sign = *next++ == '+' ? 1 : -1;
    fraction b = product();
    a = reduced(a.top * b.bottom + sign * b.top * a.bottom, a.bottom * b.bottom);
  }
  return a;
}

int main(void) {
  unsigned long digest = 0;
  for (x = getint(); x > 0; x -= 3) {
    next = "(x*x+12)/(x+7)-360/(2*x+1)*(1/3+x/15)";
    fraction it = sum();
    digest = digest * 131 + it.top + it.bottom;
  }
  putint(digest >> 33);
  return 0;
}
