#include "clients/cli/program.h"

int main(int argc, char** argv) {
  return benchwatch::cli::RunProgram({argv + 1, argv + argc},
                                     BENCHWATCH_VERSION);
}
