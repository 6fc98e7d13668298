// What the programs in this folder share. Each runs as
//
//   PROGRAM REPEATS [FUNCTION ROUNDS]
//
// and does its work REPEATS times. FUNCTION, one of its stages, then also spins
// for ROUNDS rounds in each repeat: a slowdown of a known size and place.
#ifndef TESTS_BENCH_PROGRAMS_PROGRAM_H_
#define TESTS_BENCH_PROGRAMS_PROGRAM_H_

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* slow_function = "";
static long slow_rounds;
static volatile uint64_t sink;

// Defines a function that a profile can name. It must start with PLANT().
#define STAGE __attribute__((noinline, noclone)) static

#define PLANT()                               \
  if (strcmp(slow_function, __func__) == 0) { \
    uint64_t state = 1;                       \
    for (long i = 0; i < slow_rounds; ++i) {  \
      state ^= state << 13;                   \
      state ^= state >> 7;                    \
    }                                         \
    sink = state;                             \
  }

// The same words in every repeat and process.
static inline const char* Word(unsigned index) {
  static const char* const kWords[] = {
      "request", "Straße",   "cache",  "timeout", "naïve",  "index",
      "worker",  "Ångström", "commit", "queue",   "façade", "retry"};
  return kWords[(index * 2654435761u >> 16) % 12];
}

// One repeat.
static void Work(void);

int main(int argc, char** argv) {
  if (argc != 2 && argc != 4) return 2;
  if (argc == 4) {
    slow_function = argv[2];
    slow_rounds = atol(argv[3]);
  }
  for (long left = atol(argv[1]); left > 0; --left) Work();
  return 0;
}

#endif  // TESTS_BENCH_PROGRAMS_PROGRAM_H_
