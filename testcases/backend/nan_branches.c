// No comparison with NaN holds but `!=`, whichever way the branch is turned.
int main() {
  float zero = getfloat(), nan = zero / zero;
  putint(nan < 1); putint(1 <= nan); putint(nan > 1); putint(nan >= nan);
  putint(nan == nan); putint(nan != nan); putint(!nan); putint(!(nan < 1));
  if (nan >= 0) putint(1); else putint(0);
  if (!(nan < 0)) putint(1); else putint(0);
  if (nan) putint(1); else putint(0);
  putch(32);
  putfloat(-zero);
  return 0;
}
