#include "results/test_list.h"

#include <algorithm>
#include <map>

namespace tcid {
namespace {

constexpr char kGroupStart = '\xFE';
constexpr char kTextEnd = '\xFF';

// Up to the last "::" before any space, so that an id and its cut form have the same.
std::string_view PrefixOf(std::string_view id) {
  const std::size_t colons = CutId(id).rfind("::");
  return colons == std::string_view::npos ? "" : id.substr(0, colons + 2);
}

// Removes the text up to `end`, and `end` itself.
std::string_view TakeUpTo(char end, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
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

std::set<std::string_view> TestList::Among(const std::set<std::string_view>& wanted, TestIdForm ids) const {
  std::map<std::string_view, std::map<std::string_view, std::string_view>> by_prefix_and_name;
  for (const std::string_view id : wanted) by_prefix_and_name[PrefixOf(id)][id.substr(PrefixOf(id).size())] = id;

  std::set<std::string_view> listed;
  for (std::string_view rest = groups_; !rest.empty() && listed.size() < wanted.size();) {
    std::string_view group = TakeUpTo(kGroupStart, rest);
    const auto names = by_prefix_and_name.find(TakeUpTo(kTextEnd, group));
    if (names == by_prefix_and_name.end()) continue;
    const auto note = [&](std::string_view name) {
      if (const auto id = names->second.find(name); id != names->second.end()) listed.insert(id->second);
    };
    while (!group.empty()) {
      const std::string_view name = TakeUpTo(kTextEnd, group);
      note(name);
      if (ids == TestIdForm::kMayBeCut) note(CutId(name));
    }
  }
  return listed;
}

}  // namespace tcid
