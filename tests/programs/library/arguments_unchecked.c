// expect: main bug memory
int main(int argc, char *argv[]) { return argc > 0 && argv[1][0] == '-'; }
