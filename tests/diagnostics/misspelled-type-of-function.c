viod greet() {}
int main() { return 0; }
