#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tcid::analysis {

// A model's name without case, hyphens and underscores, so that "gpt-j" is "gptj".
std::string PlainName(std::string_view model);

class ImportantModels {
 public:
  // With no names, every model is important.
  explicit ImportantModels(const std::vector<std::string>& names);

  bool Contains(std::string_view model) const {
    return plain_names_.empty() || plain_names_.contains(PlainName(model));
  }

 private:
  std::set<std::string> plain_names_;
};

}  // namespace tcid::analysis
