// Floats are constants too, and can decide a branch.
int main() {
  float radius = 1.5, area = radius * radius * 3.14159;
  int whole = area;
  if (area > 7)
    whole = whole * 10;
  putint(whole);
  return 0;
}
