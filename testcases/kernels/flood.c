// Breadth-first searches, each of which first clears a table.
int distance[1024], queue[1024], dx[4] = {1, 0, -1, 0}, dy[4] = {0, 1, 0, -1};

int search(int n, int start) {
  for (int i = 0; i < 1024; i++) distance[i] = -1;
  int head = 0, tail = 1;
  distance[start] = 0;
  queue[0] = start;
  while (head < tail) {
    int at = queue[head++];
    for (int way = 0; way < 4; way++) {
      int x = at % n + dx[way], y = at / n + dy[way];
      if (x < 0 || y < 0 || x >= n || y >= n || (x * x + y) % 5 == 3) continue;
      if (distance[y * n + x] < 0) {
        distance[y * n + x] = distance[at] + 1;
        queue[tail++] = y * n + x;
      }
    }
  }
  return distance[queue[tail - 1]];
}

int main() {
  int n = getint(), sum = 0;
  for (int start = 0; start < n; start++) sum += search(n, start * n + start);
  putint(sum);
}
