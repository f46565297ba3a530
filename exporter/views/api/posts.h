#pragma once

#include <set>
#include <string>
#include <vector>

#include "results/counts.h"

// The replies of the routes that take a body. web/ serves them.
namespace tcid::views {

struct UploadReceipt {
  std::string_view result;
  std::string hardware;
  std::string suite;
  std::string run;
  std::string file;
  int files = 0;
  Counts counts = Counts::Zero();
  std::vector<std::string> notes;
  std::string url;
};

struct FoundSecrets {
  std::set<std::string> secrets;
};

// On one line.
std::string JsonLine(const UploadReceipt& receipt);
std::string JsonLine(const FoundSecrets& found);

}  // namespace tcid::views
