// `width` and `height` are each needed after more than one call.
int main() {
  int width = getint();
  int height = getint();
  putint(width);
  putint(height);
  putint(width * height);
  putint(width - height);
  return 0;
}
