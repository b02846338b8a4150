#define A B B B B B B B B B B B B B B B B
#define B C C C C C C C C C C C C C C C C
#define C D D D D D D D D D D D D D D D D
#define D E E E E E E E E E E E E E E E E
#define E F F F F F F F F F F F F F F F F
#define F ; ; ; ; ; ; ; ; ; ; ; ; ; ; ; ;
int main() { A }
