// A quotient is rounded toward zero, and a remainder has the sign of the dividend.
int main() {
  int a = -7, b = 2;
  int quotient = a / b;
  int remainder = a % b;
  putint(quotient);
  putint(remainder);
  return 0;
}
