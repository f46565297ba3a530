#include "cli/client/remote_bisections.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "history/verdict_text.h"
#include "text/strings.h"

namespace tcid::cli {

Result<std::vector<history::WantedBisection>> AskForBisections(DaemonClient& client, const Options& options) {
  const auto fail = [&client](const std::string& cause) {
    return Fail(Fault::kUnavailable, fmt::format("{} gave no regressions: {}", client.url(), cause));
  };
  const auto response = client.Get(
      "/api/v1/bisections", {{"hardware", options.hardware}, {"suite", options.suite}, {"branch", options.branch}});
  if (!response) return fail(response.error().message);
  if (response->status == 401)
    return fail("it needs a password, as in https://USER:PASSWORD@HOST; a token cannot read");
  if (response->status != 200) return fail(DescribeRefusal(*response));
  try {
    const nlohmann::json answer = nlohmann::json::parse(response->body);
    std::vector<history::WantedBisection> all;
    for (const nlohmann::json& item : answer.at("bisections")) {
      const auto text_of = [&item](const char* key) { return item.at(key).get<std::string>(); };
      const auto commit_of = [&](const char* key) { return item.at(key).is_null() ? "" : text_of(key); };
      StreamId stream{.suite = text_of("suite")};
      ReportedTest test{text_of("classname"), text_of("name"), text_of("file")};
      all.push_back({text_of("incident"), std::move(stream), text_of("run"), text_of("model"), text_of("test"),
                     std::move(test), item.at("passes_alone").get<bool>(), commit_of("good_commit"),
                     commit_of("bad_commit")});
    }
    return all;
  } catch (const nlohmann::json::exception&) {
    return fail("the answer is not tcid_exporter's; is there a login page in the way?");
  }
}

Result<void> UploadVerdict(DaemonClient& client, const history::WantedBisection& wanted, const Verdict& verdict,
                           const Options& options) {
  nlohmann::json item{{"model", wanted.model}, {"test", wanted.id}, {"kind", history::Name(verdict.kind)}};
  if (!verdict.commit.empty()) item["commit"] = verdict.commit;
  // A file of the same name is replaced, so each test has its own.
  const std::string file = fmt::format("bisect-{:016x}.json", text::Fingerprint(wanted.model + '\n' + wanted.id));
  const auto response = client.PostJson("/api/v1/upload",
                                        {{"hardware", options.hardware},
                                         {"suite", wanted.stream.suite},
                                         {"branch", options.branch},
                                         {"source", options.source_name},
                                         {"run", wanted.run},
                                         {"file", file}},
                                        nlohmann::json{{"bisected", nlohmann::json::array({item})}}.dump());
  if (response && response->status / 100 == 2) return {};
  return Fail(Fault::kUnavailable, fmt::format("the verdict was not stored at {}: {}", client.url(),
                                               response ? DescribeRefusal(*response) : response.error().message));
}

}  // namespace tcid::cli
