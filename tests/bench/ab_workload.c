// The programs of ab_noise.py: `work ROUNDS` computes, and `neighbour SEED`
// disturbs it until it is ended.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile uint64_t sink;

static void Work(long rounds) {
  uint64_t state = 1;
  for (long i = 0; i < rounds; ++i) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
  }
  sink = state;
}

static double Now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Bursts of 20 to 300 ms that sweep the caches, and rests twice as long.
static void Disturb(long seed) {
  static char memory[32 << 20];
  const size_t kPiece = 1 << 20;
  srand48(seed);
  for (size_t at = 0;;) {
    for (double end = Now() + 0.02 + 0.28 * drand48(); Now() < end;) {
      at = (at + kPiece) % sizeof memory;
      memset(memory + at, (int)sink, kPiece);
      sink += memory[at];
    }
    const struct timespec rest = {0, (long)((0.04 + 0.56 * drand48()) * 1e9)};
    nanosleep(&rest, NULL);
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  (strcmp(argv[1], "work") == 0 ? Work : Disturb)(atol(argv[2]));
  return 0;
}
