#include "results/test_list.h"

namespace tcid {
namespace {

constexpr char kGroupStart = '\xFE';
constexpr char kTextEnd = '\xFF';

// Up to the last "::" before any space, so that an id and its cut form have the same.
std::string_view PrefixOf(std::string_view id) {
  const std::size_t colons = id.substr(0, id.find(' ')).rfind("::");
  return colons == std::string_view::npos ? "" : id.substr(0, colons + 2);
}

}  // namespace

void TestList::Add(std::string_view id) {
  const std::string_view prefix = PrefixOf(id);
  if (groups_.empty() || prefix != last_prefix_) {
    last_prefix_ = prefix;
    groups_ += kGroupStart + last_prefix_ + kTextEnd;
  }
  groups_.append(id.substr(prefix.size())).push_back(kTextEnd);
}

bool TestList::Contains(std::string_view id, Ids ids) const {
  const std::string_view prefix = PrefixOf(id);
  const std::string header = kGroupStart + std::string(prefix) + kTextEnd;
  const std::string name = kTextEnd + std::string(id.substr(prefix.size()));
  const std::string_view all = groups_;
  for (std::size_t at = all.find(header); at != std::string_view::npos; at = all.find(header, at + 1)) {
    const std::string_view group = all.substr(at, all.find(kGroupStart, at + 1) - at);
    if (group.find(name + kTextEnd) != std::string_view::npos) return true;
    if (ids == Ids::kMayBeCut && group.find(name + ' ') != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace tcid
