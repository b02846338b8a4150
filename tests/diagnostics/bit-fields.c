struct wrong { float real : 3; char wide : 9; int none : 0; };
struct right { int bits : 3; } s;
_Alignas(3) int odd;
typedef int spaced __attribute__((aligned(16)));
int main() { return sizeof s.bits + *&s.bits; }
