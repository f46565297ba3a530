// libFuzzer's entry points. --target=NAME chooses the target: libFuzzer leaves flags with two dashes alone.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <span>
#include <string>

#include "targets.h"

namespace {

const tcid::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const char* argument : std::span(*argv, *argc)) {
    for (const tcid::fuzz::Target& target : tcid::fuzz::kTargets) {
      if (argument == "--target=" + std::string(target.name)) chosen = &target;
    }
  }
  if (chosen != nullptr) return 0;
  std::cerr << "Unknown target: --target must name a folder of tests/fuzz/seeds\n";
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({reinterpret_cast<const char*>(data), size});
  return 0;
}
