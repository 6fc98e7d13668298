// Searches lines with the C library's regular expressions.
#include <regex.h>

#include "program.h"

enum { kLines = 200 };
static char lines[kLines][64];
static regex_t pattern;

STAGE void WriteLines(void) {
  PLANT();
  for (unsigned i = 0; i < kLines; ++i) {
    sprintf(lines[i], "%s=%u %s@host%u.test", Word(i), i * 37, Word(i * i), i);
  }
}

STAGE void CompilePattern(void) {
  PLANT();
  if (regcomp(&pattern, "([a-z]+)@(host[0-9]*[05])\\.test$", REG_EXTENDED)) {
    abort();
  }
}

STAGE void MatchLines(void) {
  PLANT();
  regmatch_t groups[3];
  for (int i = 0; i < kLines; ++i) {
    sink += regexec(&pattern, lines[i], 3, groups, 0);
  }
}

static void Work(void) {
  WriteLines();
  CompilePattern();
  MatchLines();
  regfree(&pattern);
}
