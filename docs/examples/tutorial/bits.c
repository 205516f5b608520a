long and_not(long a, long b) { return a & ~b; }
long add(long a, long b) { return a + b; }
