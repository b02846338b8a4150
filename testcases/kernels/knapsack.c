// Dynamic programming in one row, from right to left.
int best[1001];

int main() {
  int items = getint(), room = getint(), seed = 7;
  for (int item = 0; item < items; item++) {
    seed = (seed * 1103 + 12345) % 65521;
    int weight = seed % 37 + 1, value = seed % 101;
    for (int left = room; left >= weight; left--)
      if (best[left - weight] + value > best[left]) best[left] = best[left - weight] + value;
  }
  putint(best[room]);
}
