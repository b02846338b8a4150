// A sparse matrix: rows of uneven length, and indirect loads.
int first[1001], target[12000], rank[1000], next[1000];

int main() {
  int n = getint(), rounds = getint();
  for (int v = 0; v < n; v++) first[v + 1] = first[v] + 2 + v * v % 9;
  for (int e = 0; e < first[n]; e++) target[e] = e * 7919 % 10007 % n;
  for (int v = 0; v < n; v++) rank[v] = 1000 + v;
  while (rounds > 0) {
    for (int v = 0; v < n; v++) {
      int sum = 0;
      for (int e = first[v]; e < first[v + 1]; e++) sum = sum + rank[target[e]];
      next[v] = 150 + sum * 85 / 100 / (first[v + 1] - first[v]);
    }
    for (int v = 0; v < n; v++) rank[v] = next[v];
    rounds = rounds - 1;
  }
  int best = 0, winner = 0;
  for (int v = 0; v < n; v++)
    if (rank[v] > best) {
      best = rank[v];
      winner = v;
    }
  putint(winner);
  putch(32);
  putint(best);
  putch(10);
  return 0;
}
