// Usage: replay_seeds FOLDER. Runs each target once on each of its seeds.

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "targets.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  for (const tcid::fuzz::Target& target : tcid::fuzz::kTargets) {
    for (const auto& seed : std::filesystem::directory_iterator(std::filesystem::path(argv[1]) / target.name)) {
      std::cerr << seed.path().string() << '\n';
      std::ostringstream bytes;
      bytes << std::ifstream(seed.path(), std::ios::binary).rdbuf();
      target.run(bytes.str());
    }
  }
}
