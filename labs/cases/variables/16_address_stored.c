// The addresses of `left` and `right` are values that are stored. Only `side` and `n` can go.
int main() {
  int left = 1, right = 2, n = getint();
  int *side = &left;
  if (n > 0)
    side = &right;
  *side = 50;
  putint(left * 100 + right);
  return 0;
}
