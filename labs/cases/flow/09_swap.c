// `a` and `b` trade places on each trip, and `last` is always a trip behind `i`.
int main() {
  int a = getint(), b = getint(), i = 0, last = 0;
  do {
    int t = a;
    a = b;
    b = t;
    last = i;
    i = i + 1;
  } while (i < 3);
  putint(a * 100 + b * 10 + last);
  return i;
}
