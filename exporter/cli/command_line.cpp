#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <map>

#include "cli/client/client_flags.h"
#include "cli/commands.h"
#include "cli/rerun_flags.h"
#include "logging/log.h"
#include "process/heap.h"
#include "store/sqlite.h"
#include "text/dates.h"
#include "version.h"

namespace tcid::cli {
namespace {

using Command = ExitCode (*)(const Options&);

template <typename Value>
void AddChoice(CLI::App& app, const std::string& flag, Value& value, const std::string& help,
               const std::vector<std::pair<std::string, Value>>& choices) {
  std::vector<std::string> names;
  for (const auto& choice : choices) names.push_back(choice.first);
  const auto choose = [&value, by_name = std::map(choices.begin(), choices.end())](const std::string& name) {
    value = by_name.at(name);
  };
  app.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(names))->type_name("");
}

void AddDate(CLI::App& app, const std::string& flag, std::optional<Time>& date, const std::string& help) {
  const auto parse = [&date, flag](const std::string& value) {
    date = text::ParseDate(value);
    if (!date) throw CLI::ValidationError(flag, "expected a date such as 2026-03-01");
  };
  app.add_option_function<std::string>(flag, parse, help)->type_name("DATE");
}

void AddSharedFlags(CLI::App& app, Options& options) {
  app.add_option("--source", options.config.sources, "A folder of drops, or one file. Repeatable.")
      ->type_name("HARDWARE=PATH")
      ->allow_extra_args(false);
  AddPath(app, "--config.file", options.config.file, "The YAML configuration.");
  AddPath(app, "--storage.path", options.storage_path,
          "The store's folder. Default: data/ for serve, otherwise memory.");
  app.add_option("--web.listen-address", options.listen_address, "Where to serve.")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  app.add_option("--web.external-url", options.config.external_url, "The address that links use, and the path prefix.")
      ->type_name("URL");
  AddPath(app, "--web.config.file", options.web_config_file, "TLS and basic auth, in exporter-toolkit's format.");
  app.add_option("--history.instance", options.config.instance, "Overrides history.labels.instance.")
      ->type_name("NAME");
}

void AddOutputFlags(CLI::App& command, Options& options) {
  AddChoice(command, "--format", options.format, "Default: text.",
            {{"text", OutputFormat::kText}, {"markdown", OutputFormat::kMarkdown}, {"json", OutputFormat::kJson}});
  AddChoice(command, "--color", options.colour, "Default: auto, which honours NO_COLOR.",
            {{"auto", Colour::kAuto}, {"always", Colour::kAlways}, {"never", Colour::kNever}});
}

// Each question of `report` has a page with the same answer.
void AddQuestions(CLI::App& report, Options& options) {
  const auto flag = [&](const std::string& name, const std::string& page, const std::string& help) {
    return report.add_flag_callback(
        name, [&options, page] { options.question = page; }, help);
  };
  const auto option = [&](const std::string& name, const std::string& page, const std::string& parameter,
                          const std::string& help) {
    const auto set = [&options, page, parameter](const std::string& value) {
      options.question = page;
      options.question_parameters[parameter] = value;
    };
    return report.add_option_function<std::string>(name, set, help);
  };
  CLI::Option* weekly =
      flag("--weekly", "/weekly", "Compare the last week, or the days --from and --to, with the one before.");
  const std::vector<CLI::Option*> period{
      option("--from", "/compare", "from", "Compare from this run.")->type_name("WHEN"),
      option("--to", "/compare", "to", "Compare to this run.")->type_name("WHEN")};
  const std::vector<CLI::Option*> comparing{
      flag("--compare", "/compare", "Show what differs from the run before."),
      option("--from-hardware", "/compare", "from_hardware", "Compare from this hardware to --hardware.")};
  const std::vector<CLI::Option*> others{
      weekly,
      option("--model", "/models/", "name", "Show this model's failing tests."),
      option("--test", "/test", "id", "Show this test's result in every run.")->type_name("ID"),
      flag("--flaky", "/flaky", "Rank the tests that fail by chance."),
      flag("--slower", "/slower", "List the models and tests that stay above their usual time."),
      report.add_flag_callback(
          "--closed",
          [&options] {
            options.question = "/incidents";
            options.question_parameters["state"] = "closed";
          },
          "List the incidents that have ended, and why."),
      option("--search", "/search", "q", "Find models, tests and messages.")->type_name("WORDS")};
  const CLI::Option* owner = report.add_option_function<std::string>(
      "--owner", [&options](const std::string& name) { options.question_parameters["owner"] = name; },
      "Only what concerns this owner, in the summary, --closed or --weekly.");
  report.parse_complete_callback([&options, weekly, period, comparing, others, owner] {
    const auto is_given = [](const CLI::Option* it) { return it->count() > 0; };
    if (is_given(weekly)) options.question = "/weekly";
    const bool compares =
        std::ranges::any_of(comparing, is_given) || (!is_given(weekly) && std::ranges::any_of(period, is_given));
    if (std::ranges::count_if(others, is_given) + (compares ? 1 : 0) > 1) {
      throw CLI::ValidationError(
          "report", "give only one of --model, --test, --compare, --flaky, --slower, --closed, --weekly and --search");
    }
    if (is_given(owner) && options.question != "/" && options.question != "/incidents" && options.question != "/weekly")
      throw CLI::ValidationError("report", "--owner narrows only the summary, --closed and --weekly");
  });
}

void AddCommands(CLI::App& app, Options& options, Command& chosen) {
  const auto add = [&](const std::string& name, Command command, const std::string& help) -> CLI::App& {
    CLI::App* subcommand = app.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
    return *subcommand->footer("The flags of tcid_exporter --help apply too.");
  };
  add("serve", Serve, "Watch the sources and serve HTTP (the default).");
  add("metrics", PrintMetrics, "Read the sources once and print the exposition text.");
  add("check", Check, "Validate the configuration, and say what each file and run was taken for.")
      .add_flag("--config-only", options.config_only, "Read no source.");

  CLI::App& report = add("report", PrintReport, "Print the morning summary, or answer a question about the past.");
  AddOutputFlags(report, options);
  report.add_option("--at", options.at, "Show a past run: a date's last, or one by its time, commit or id.")
      ->type_name("WHEN");
  report.add_option("--hardware", options.hardware, "Only this hardware.");
  report.add_option("--suite", options.suite, "Only this suite.");
  report.add_option("--branch", options.branch, "A tracked branch. Default: the default branch.");
  report.add_flag("--all", options.all_models, "List every model, and cut no list short.");
  AddQuestions(report, options);

  CLI::App& replay =
      add("replay", PrintReplay, "List the alerts that these settings would have raised over the history.");
  AddChoice(replay, "--format", options.format, "Default: text.",
            {{"text", OutputFormat::kText}, {"json", OutputFormat::kJson}});
  AddDate(replay, "--since", options.since, "Leave out earlier alerts.");

  CLI::App& exporter = add("export", Export, "Print the history as OpenMetrics with timestamps.");
  exporter.add_option("--metrics", options.metrics, "Only gauges whose whole name matches.")->type_name("PATTERN");
  AddDate(exporter, "--since", options.since, "The first day.");
  AddDate(exporter, "--until", options.until, "The last day.");

  CLI::App& upload = add("upload", Upload, "Send results to a daemon, from a CI job.");
  upload.add_option("files", options.files, "Result files, archives or folders.")->required()->type_name("PATH");
  upload.add_option("--hardware", options.hardware, "Any name for where the tests ran.");
  upload.add_option("--suite", options.suite, "Tells apart the workflows of one hardware.");
  upload.add_option("--source-name", options.source_name, "Needed only if several sources have the token.");
  AddClientFlags(upload, options.client)->required();
  AddCiJobFlags(upload, options.ci_job);

  CLI::App& gate = add("gate", Gate, "Compare results with the default branch, and exit with 3 on a new failure.");
  gate.add_option("files", options.files, "Result files, archives or folders.")->type_name("PATH");
  gate.add_option("--hardware", options.hardware, "Whose runs to compare with.")->required();
  gate.add_option("--suite", options.suite, "Needed if the hardware has several.");
  gate.add_flag("--allow-subset", options.allow_subset, "The files may lack many of the tests.");
  gate.add_option("--shard", options.ci_job.shard,
                  "Such as 2/4. Tests that the files lack are then not missing. Default: the CI's shard.");
  gate.add_option("--job", options.ci_job.job,
                  "Tells which cell of a matrix this is. Default: the CI's name for the job.");
  AddChoice(gate, "--if-unreachable", options.passes_if_unreachable, "When no exporter answers. Default: fail.",
            {{"pass", true}, {"fail", false}});
  AddOutputFlags(gate, options);
  AddClientFlags(gate, options.client);
  AddBaseFlags(gate, options.ci_job);

  AddConfirmFlags(add("confirm", Confirm, "Run a job's failed tests again, to tell breaks from flakes."), options);
  AddBisectFlags(add("bisect", Bisect, "Find the commit behind each open regression, and upload the verdict."),
                 options);

  CLI::App& forget = add("forget", Forget, "Remove a wrong run from the store, also while the daemon runs.");
  forget.add_option("--run,run", options.run, "The run label of tcid_run_info, or the run's date.")->required();
  forget.add_option("--hardware", options.hardware, "Needed if several have such a run.");
  forget.add_option("--suite", options.suite, "Default: every suite of that run.");
  forget.add_option("--branch", options.branch, "Default: the default branch.");

  AddPath(add("backup", BackUp, "Copy the store, also while the daemon runs."), "destination", options.destination,
          "A new folder.");
}

ExitCode RunCommand(Command command, const Options& options) {
  process::ConfigureHeap();
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like any full disk.
  try {
    const ExitCode code = command(options);
    return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? code : Refuse("could not write all of the output");
  } catch (const store::StoreError& error) {
    return Refuse(fmt::format("the store failed: {}", error.what()));
  }
}

}  // namespace

int Main(int argc, const char* const* argv) {
  using logging::Level;
  Options options;
  Command command = Serve;
  Level level = Level::kInfo;
  logging::Format format = logging::Format::kLogfmt;

  CLI::App app("Serves CI test results, with their history, as Prometheus gauges.", "tcid_exporter");
  app.fallthrough()->require_subcommand(0, 1);
  app.set_version_flag("--version", fmt::format("tcid_exporter {}", kVersion));
  app.get_formatter()->column_width(38);
  AddSharedFlags(app, options);
  AddChoice(app, "--log.level", level, "Default: info.",
            {{"debug", Level::kDebug}, {"info", Level::kInfo}, {"warn", Level::kWarn}, {"error", Level::kError}});
  AddChoice(app, "--log.format", format, "Default: logfmt.",
            {{"logfmt", logging::Format::kLogfmt}, {"json", logging::Format::kJson}});
  AddCommands(app, options, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kBadUsage;
  }
  TakeTestCommand({argv, argv + argc}, options.rerun);
  logging::Configure(level, format);
  return RunCommand(command, options);
}

ExitCode Refuse(std::string_view message) {
  logging::Write(logging::Level::kError, message);
  return kBadUsage;
}

void Print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

}  // namespace tcid::cli
