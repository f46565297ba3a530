#include "cli/commands.h"

int main(int argc, char** argv) { return tcid::cli::Main(argc, argv); }
