#include <cstdio>
#include <exception>

#include "clients/cli/command.h"
#include "clients/cli/program.h"

int main(int argc, char** argv) {
  try {
    return benchwatch::cli::RunProgram({argv + 1, argv + argc},
                                       BENCHWATCH_VERSION);
  } catch (const std::exception& error) {
    // Such as an input that exhausts the memory.
    std::fprintf(stderr, "error: %s\n", error.what());
    return benchwatch::cli::kExitBadInput;
  }
}
