int table[65536][65536];
int main() {}
