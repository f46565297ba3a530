#include "web/bisections_route.h"

#include <nlohmann/json.hpp>

#include "gate/baseline.h"
#include "history/bisections.h"

namespace tcid::web {

views::Reply ListWantedBisections(const http::Request& request, const history::Timeline& timeline) {
  const auto parameter = [&request](const std::string& name) {
    return request.query.contains(name) ? request.query.at(name) : "";
  };
  const std::string hardware = parameter("hardware");
  if (hardware.empty()) return views::JsonError({400, "the parameter hardware is needed"});
  if (const auto known = gate::CheckHardware(timeline, hardware); !known)
    return views::JsonError({404, known.error().message});

  const history::LatestRuns latest(timeline, Time::max(), timeline.config->StreamBranch(parameter("branch")));
  if (latest.runs().empty() && !latest.branch().empty())
    return views::JsonError({404, "that branch is not tracked, so it has no incidents"});
  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const history::WantedBisection& wanted : history::WantedBisections(latest, hardware, parameter("suite"))) {
    list.push_back({{"incident", wanted.incident},
                    {"suite", wanted.suite},
                    {"run", wanted.run},
                    {"model", wanted.model},
                    {"test", wanted.id},
                    {"classname", wanted.test.classname},
                    {"name", wanted.test.name},
                    {"file", wanted.test.file},
                    {"passes_alone", wanted.passes_alone},
                    {"good_commit", wanted.good_commit},
                    {"bad_commit", wanted.bad_commit}});
  }
  const nlohmann::ordered_json reply{{"bisections", list}};
  return {.content_type = "application/json",
          .body = reply.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n"};
}

}  // namespace tcid::web
