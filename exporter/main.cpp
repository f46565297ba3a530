#include "app/commands.h"

int main(int argc, char** argv) { return tcid::app::Main(argc, argv); }
