// Union-find, with a recursion that is no tail call.
int parent[3000];

int find(int x) {
  if (parent[x] != x) parent[x] = find(parent[x]);
  return parent[x];
}

int main() {
  int n = getint(), count = n;
  for (int i = 0; i < n; i++) parent[i] = i;
  for (int i = 0; i < 2 * n; i++) {
    int a = find(i * 37 % n), b = find((i * i + 11) % n);
    if (a != b) {
      parent[a] = b;
      count--;
    }
  }
  putint(count);
}
