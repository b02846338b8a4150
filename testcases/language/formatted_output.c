// putf evaluates its arguments first, and then prints.
int noisy() {
  putch(33);
  return 7;
}

int main() {
  putf("%d%% of \"%c\"\tis %f\n", noisy(), 120, 0.25);
  return 0;
}
