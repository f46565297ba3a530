#pragma once

#include <string>

namespace tcid {

// A test as its report names it. An id will not do to run it again, since ids are masked and gain suffixes.
struct ReportedTest {
  std::string classname;
  std::string name;
  std::string file;   // Empty unless the report states one.
  std::string suite;  // Empty unless it takes the suite to tell this test from another.

  bool operator==(const ReportedTest&) const = default;
};

}  // namespace tcid
