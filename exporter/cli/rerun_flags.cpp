#include "cli/rerun_flags.h"

#include <algorithm>

#include "cli/client/client_flags.h"
#include "runners/runner.h"
#include "text/dates.h"

namespace tcid::cli {
namespace {

void AddRunnerFlags(CLI::App& command, const std::string& times_help, Duration time_limit, RerunOptions& options) {
  std::vector<std::string> names;
  for (const runners::Runner& runner : runners::Runners()) names.emplace_back(runner.name);
  const auto choose = [&options](const std::string& name) {
    options.runner = &*std::ranges::find(runners::Runners(), name, &runners::Runner::name);
  };
  command.add_option_function<std::string>("--runner", choose, "What the command runs.")
      ->transform(CLI::Transformer({{"googletest", "gtest"}}, CLI::ignore_case).description(""))
      ->check(CLI::IsMember(names))
      ->type_name("")
      ->required();
  command.add_option("--times", options.times, times_help)
      ->check(CLI::Range(1, 100).description(""))
      ->capture_default_str();
  command.preparse_callback([&options, time_limit](std::size_t) { options.time_limit = time_limit; });
  const auto set_limit = [&options](const std::string& value) {
    options.time_limit = text::ParseDuration(value).value_or(Duration(0));
    if (options.time_limit == Duration(0) || options.time_limit > 7 * kDay)
      throw CLI::ValidationError("--time-limit", "expected a duration such as 20m, of at most 7d");
  };
  command
      .add_option_function<std::string>("--time-limit", set_limit,
                                        "For all of its tests. Default: " + text::FormatDuration(time_limit) + ".")
      ->type_name("DURATION");
  command.add_option("command", options.command, "After --, the command that runs the tests.")
      ->required()
      ->type_name("WORD");
}

}  // namespace

void AddConfirmFlags(CLI::App& command, Options& options) {
  RerunOptions& rerun = options.rerun;
  AddPath(command, "reports", rerun.reports, "The folder with the job's reports.")->required();
  AddRunnerFlags(command, "How often a test runs again, unless it passes.", std::chrono::minutes(10), rerun);
  command.add_option("--max-tests", rerun.most_tests, "Of more failures, it tries a sample of each cause.")
      ->check(CLI::Range(1, 100'000).description(""))
      ->capture_default_str();
  command.add_option("--hardware", options.hardware, "With --url, leaves out what already fails on the base.");
  command.add_option("--suite", options.suite, "Needed if the hardware has several.");
  AddClientFlags(command, options.client);
  AddBaseFlags(command, options.ci_job);
}

void AddBisectFlags(CLI::App& command, Options& options) {
  AddRunnerFlags(command, "How often a test runs at each end, and on the culprit.", std::chrono::minutes(30),
                 options.rerun);
  command
      .add_option("--build", options.rerun.build,
                  "A shell command to run on each commit. If it fails, that is skipped.")
      ->type_name("COMMAND");
  command.add_option("--hardware", options.hardware, "Whose regressions to bisect.")->required();
  command.add_option("--suite", options.suite, "Only those of this suite.");
  command.add_option("--branch", options.branch, "A tracked branch. Default: the default branch.");
  command.add_option("--source-name", options.source_name, "Needed only if several sources have the token.");
  AddClientFlags(command, options.client)->required();
}

void TakeTestCommand(std::span<const char* const> arguments, RerunOptions& options) {
  const auto mark = std::ranges::find(arguments, std::string_view("--"));
  if (options.runner != nullptr && arguments.end() - mark > 1) options.command.assign(mark + 1, arguments.end());
}

}  // namespace tcid::cli
