// One use of `unsigned` as a type is enough, even at the end and through a macro.
// SysY's library stays at hand, and so does `double` as a name.
#define WORD unsigned

int main() {
    int modulus = 1e9 + 7;
    putint(modulus);
    putch(10);
    putfloat(0.5);
    putf(" %.10f\n", 0.1);
    return 0;
}

WORD last;
int double;
