#include "results/test_list.h"

#include <gtest/gtest.h>

namespace tcid {
namespace {

TEST(TestList, GivesBackExactlyWhatWasAdded) {
  const std::vector<std::string> added{"a.py::T::one", "b.py::two", "a.py::T::p[x::y z]",
                                       "a.py::T::", "no colons\nat all"};
  TestList list;
  for (const std::string& id : added) list.Add(id);
  std::vector<std::string> listed;
  list.ForEach([&listed](std::string_view id) { listed.emplace_back(id); });
  EXPECT_EQ(listed, added);
}

}  // namespace
}  // namespace tcid
