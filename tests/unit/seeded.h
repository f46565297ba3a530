#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

namespace tcid {

// Checks a RapidCheck property with a fixed seed, so that every run tries the same cases.
template <typename Property>
testing::AssertionResult HoldsFor(int cases, Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(std::move(property), rc::detail::TestMetadata(), parameters);
  if (result.template is<rc::detail::SuccessResult>()) return testing::AssertionSuccess();
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  return testing::AssertionFailure() << message.str();
}

}  // namespace tcid
