#include "results/test_list.h"

#include <gtest/gtest.h>

namespace tcid {
namespace {

using Names = std::set<std::string_view>;

TestList ListOf(const Names& ids) {
  TestList list;
  for (const std::string_view id : ids) list.Add(id);
  return list;
}

TEST(TestList, HoldsExactlyWhatWasAdded) {
  const Names added{"a.py::T::one", "b.py::two", "a.py::T::p[x::y z]", "no colons\nat all"};
  const Names others{"a.py::T::two", "a.py::T::on", "a.py::T::ne", "a.py::one", "one", "a.py::T::p[x::y", "no", ""};
  EXPECT_EQ(ListOf(added).Among(added, TestIdForm::kWhole), added);
  EXPECT_EQ(ListOf(added).Among(others, TestIdForm::kWhole), Names());
}

TEST(TestList, ACutIdStandsForItsWholeOne) {
  const TestList list = ListOf({"a.py::T::p[x::y z w]"});
  EXPECT_EQ(list.Among({"a.py::T::p[x::y", "a.py::T::p[x::y z", "a.py::T::p[x::y z w]"}, TestIdForm::kMayBeCut),
            Names({"a.py::T::p[x::y", "a.py::T::p[x::y z w]"}));
}

TEST(TestList, FindsTestsOfAClassThatComesTwice) {
  TestList list;
  for (const char* id : {"a.py::one", "b.py::two", "a.py::three"}) list.Add(id);
  EXPECT_EQ(list.Among({"a.py::one", "a.py::two", "a.py::three"}, TestIdForm::kWhole),
            Names({"a.py::one", "a.py::three"}));
}

}  // namespace
}  // namespace tcid
