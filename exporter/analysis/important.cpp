#include "analysis/important.h"

#include "text/strings.h"

namespace tcid::analysis {

std::string PlainName(std::string_view model) {
  std::string plain = text::Lowercase(model);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  return plain;
}

ImportantModels::ImportantModels(const std::vector<std::string>& names) {
  for (const std::string& name : names) plain_names_.insert(PlainName(name));
}

}  // namespace tcid::analysis
