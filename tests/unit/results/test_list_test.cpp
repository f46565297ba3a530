#include "results/test_list.h"

#include <gtest/gtest.h>

namespace tcid {
namespace {

TEST(TestList, HoldsExactlyWhatWasAdded) {
  TestList list;
  const std::array added{"a.py::T::one", "b.py::two", "a.py::T::p[x::y z]", "no colons\nat all"};
  for (const char* id : added) list.Add(id);
  for (const char* id : added) EXPECT_TRUE(list.Contains(id, Ids::kWhole)) << id;
  for (const char* id : {"a.py::T::two", "a.py::T::on", "a.py::T::ne", "a.py::one", "one", "a.py::T::p[x::y", ""}) {
    EXPECT_FALSE(list.Contains(id, Ids::kWhole)) << id;
  }
  EXPECT_TRUE(list.Contains("a.py::T::p[x::y", Ids::kMayBeCut));
}

}  // namespace
}  // namespace tcid
