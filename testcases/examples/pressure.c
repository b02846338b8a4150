// Twelve values are live across the loop, but it uses only three of them.
// With --max-vgprs 8 the allocator spills the others before the loop, and nothing inside it.
int mix(int seed, int trips) {
  int a = seed + 1, b = seed * 3, c = seed - 5, d = seed * 7, e = seed + 11;
  int f = seed * 13, g = seed - 17, h = seed * 19, k = seed + 23, sum = 0;
  while (trips > 0) {
    sum = sum * 5 + a;
    trips = trips - 1;
  }
  return sum + a + b + c + d + e + f + g + h + k + seed;
}

int main() {
  putint(mix(2, getint()));
  putch(10);
  return 0;
}
