#include "sources/hub/layout.h"

#include "text/pattern.h"

namespace tcid::sources {

std::string_view LayoutSuffix(std::string_view path) {
  static const text::Pattern kEnd(R"((?:^|/)(\d{4}-\d\d-\d\d(?:/runs(?:/[^/]+)?)?(?:/ci_results_[^/]+)?)"
                                  R"((?:/[^/]+\.(?:json|xml))?|[^/]+_test_reports)$)");
  const auto match = kEnd.Find(path);
  return match ? (*match)[1] : std::string_view();
}

bool IsNamedLikeReportFolder(std::string_view path) {
  static const text::Pattern kName(R"((?:^|/)(?:single|multi)-gpu_[^/]*(?:/[^/]*)?_test_reports(?:_postfix_[^/]*)?$)");
  return kName.IsFoundIn(path);
}

}  // namespace tcid::sources
