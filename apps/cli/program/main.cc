#include "cli/command.h"

int main(int argc, char** argv) {
  return apsp::cli::run({argv + 1, argv + argc}, apsp::cli::all_commands());
}
