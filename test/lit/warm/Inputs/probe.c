// Says how it was started, and what it can see. Some macros make it unfit to be
// forked.
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// By this message, recheck knows a tool that has LLVM linked in.
const char fatalError[] = "LLVM ERROR: ";

static pid_t loadedIn;
static int runs;

void *idle(void *unused) {
  pause();
  return unused;
}

__attribute__((constructor)) static void load(void) {
  loadedIn = getpid();
#ifdef THREAD
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
#endif
#ifdef OPENS
  open("/dev/null", O_RDONLY);
#endif
#ifdef PRINTS
  puts("hello");
#endif
}

// Says whether the heap had room in advance, and whether more memory than that
// comes without what an earlier run has written.
static void fillHeap(void) {
  void *end = sbrk(0);
  int marked = 0;
  for (int megabytes = 1; megabytes <= 100; ++megabytes) {
    char *block = malloc(1 << 20);
    marked += block[1 << 19] == 'x';
    block[1 << 19] = 'x';
    if (megabytes == 32)
      puts(sbrk(0) == end && mallinfo2().hblks == 0 ? "reserved" : "grown");
  }
  printf("%d marked\n", marked);
}

int main(int count, char **words) {
  if (strcmp(words[1], "crash") == 0)
    abort();
  if (strcmp(words[1], "hang") == 0) {
    FILE *file = fopen(words[2], "w");
    fprintf(file, "%d %d\n", getpid(), loadedIn);
    fclose(file);
    pause();
  }
  if (strcmp(words[1], "heap") == 0)
    fillHeap();
  char folder[4096];
  char input[64] = "";
  fgets(input, sizeof input, stdin);
  printf("%s %s, run %d of %s, preload %s, in %s, input <%.5s>\n",
         getpid() == loadedIn ? "cold" : "warm", words[count - 1], ++runs,
         VERSION, getenv("LD_PRELOAD") ? "set" : "unset",
         strrchr(getcwd(folder, sizeof folder), '/'), input);
  return 0;
}
