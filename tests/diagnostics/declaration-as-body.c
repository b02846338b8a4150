int main() {
  if (getint()) int x = 1;
  while (1) }
