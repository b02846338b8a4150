int main() {
  int x = getint();
  if (x); putint(x);
  else putint(0);
}
