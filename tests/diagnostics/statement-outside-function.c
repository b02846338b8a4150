int x;
x = 1;
int main() { return x; }
return 0;
