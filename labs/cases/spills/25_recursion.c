// `n` outlives the first call, and that call's result outlives the second.
int choose(int n, int k) {
  if (k == 0 || k == n)
    return 1;
  return choose(n - 1, k - 1) + choose(n - 1, k);
}

int main() {
  putint(choose(8, 3));
  return 0;
}
