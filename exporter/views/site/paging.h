#pragma once

#include <algorithm>
#include <ranges>
#include <string>
#include <vector>

// Every list in an answer is counted and cut, so that no reply grows with the number of failures.
namespace tcid::views {

// The length of a page for `report`, which can be asked for everything.
inline constexpr std::size_t kWholeList = 1'000'000'000;
inline constexpr std::size_t kLongestPage = 1000;

// A part of a list.
template <typename Entry>
struct Listed {
  std::vector<Entry> items;
  std::size_t total = 0;

  // With each item as `convert` gives it.
  auto As(const auto& convert) {
    Listed<decltype(convert(items.front()))> converted{.total = total};
    for (Entry& item : items) converted.items.push_back(convert(item));
    return converted;
  }
};

template <std::ranges::sized_range List>
auto First(const List& list, std::size_t most) {
  Listed<std::remove_cv_t<std::ranges::range_value_t<List>>> first{.total = std::ranges::size(list)};
  for (auto it = std::ranges::begin(list); first.items.size() < std::min(most, first.total); ++it)
    first.items.push_back(*it);
  return first;
}

// Which part of each list is asked for, by the parameters `page` and `per_page`.
struct Paging {
  std::size_t page = 1;  // A page past the end is empty.
  std::size_t per_page = 50;
  std::size_t total = 0;  // The length of the longest list that has been cut.
  std::string next_url;   // Set once the answer is there.

  bool IsWhole() const { return per_page == kWholeList; }
  std::size_t Begin(std::size_t length) const { return std::min(length, (page - 1) * per_page); }
  std::size_t End(std::size_t length) const { return std::min(length, page * per_page); }

  template <typename Entry>
  Listed<Entry> Cut(std::vector<Entry> list) {
    total = std::max(total, list.size());
    const auto at = [&list](std::size_t index) {
      return std::make_move_iterator(list.begin() + static_cast<std::ptrdiff_t>(index));
    };
    return {{at(Begin(list.size())), at(End(list.size()))}, list.size()};
  }

  // For a list that a page only begins, since another page has all of it.
  std::size_t AtMost(std::size_t most) const { return IsWhole() ? kWholeList : most; }

  // Each of `entries` has a list of its own. This is how long those may be, so that together they fill one page at
  // most. Only the longest are cut.
  std::size_t MostOfEach(const auto& entries, const auto& length_of) const {
    std::vector<std::size_t> lengths;
    for (const auto& entry : entries) lengths.push_back(length_of(entry));
    std::ranges::sort(lengths, std::greater());
    std::size_t room = AtMost(kLongestPage);
    for (; !lengths.empty() && lengths.back() * lengths.size() <= room; lengths.pop_back()) room -= lengths.back();
    return lengths.empty() ? kWholeList : std::max<std::size_t>(room / lengths.size(), 1);
  }
};

}  // namespace tcid::views
