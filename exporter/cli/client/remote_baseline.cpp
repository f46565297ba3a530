#include "cli/client/remote_baseline.h"

#include <fmt/core.h>

#include "logging/log.h"
#include "results/suites.h"
#include "views/gate/baseline.h"

namespace tcid::cli {
namespace {

Result<gate::Baseline> AskForBaseline(DaemonClient& client, const gate::BaselineQuery& query, const CiJobInfo& job) {
  const bool names_suite = query.suite_was_chosen || query.stream.suite != kJunitSuite;
  const auto response = client.Get("/api/v1/baseline", {{"hardware", query.stream.hardware},
                                                        {"suite", names_suite ? query.stream.suite : ""},
                                                        {"branch", query.stream.branch},
                                                        {"base", query.base},
                                                        {"for_branch", job.branch},
                                                        {"for_run", job.run}});
  const auto fail = [&client](const std::string& cause, Fault fault = Fault::kMalformed) {
    return Fail(fault, fmt::format("{} gave no baseline: {}", client.url(), cause));
  };
  if (!response) return fail(response.error().message, response.error().fault);
  if (response->status == 401)
    return fail("it needs a password, as in https://USER:PASSWORD@HOST; a token cannot read");
  if (response->status != 200) return fail(DescribeRefusal(*response));
  Result<gate::Baseline> baseline = views::ParseBaseline(response->body);
  if (!baseline) return fail(baseline.error().message);
  return baseline;
}

}  // namespace

Result<gate::Baseline> FetchBaseline(std::span<const std::shared_ptr<DaemonClient>> clients,
                                     const gate::BaselineQuery& query, const CiJobInfo& job) {
  Result<gate::Baseline> baseline = AskForBaseline(*clients.front(), query, job);
  for (std::size_t next = 1; !baseline && next < clients.size(); ++next) {
    logging::Warn("{}", baseline.error().message);
    baseline = AskForBaseline(*clients[next], query, job);
  }
  return baseline;
}

}  // namespace tcid::cli
