#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/client/ci_environment.h"
#include "cli/client/daemon_client.h"
#include "config/load.h"
#include "results/time.h"

namespace tcid::runners {
struct Runner;
}

namespace tcid::cli {

enum ExitCode : int { kSuccess = 0, kDropRejected = 1, kBadUsage = 2, kGateFailed = 3 };
// As a shell reports a program that a signal has ended.
inline ExitCode EndedBy(int signal) { return static_cast<ExitCode>(128 + signal); }

enum class OutputFormat { kText, kMarkdown, kJson };
enum class Colour { kAuto, kAlways, kNever };

// Of the commands that run tests.
struct RerunOptions {
  const runners::Runner* runner = nullptr;
  std::vector<std::string> command;
  int times = 3;
  Duration time_limit{0};
  std::filesystem::path reports;
  std::size_t most_tests = 50;
  std::string build;
};

// The command line.
struct Options {
  config::Flags config;
  std::filesystem::path storage_path;
  bool only_reads_store = false;  // Even if there are sources, and no daemon has it.
  std::string listen_address = "127.0.0.1:10325";
  std::filesystem::path web_config_file;

  // Of single commands.
  bool config_only = false;
  OutputFormat format = OutputFormat::kText;
  Colour colour = Colour::kAuto;
  bool all_models = false;
  std::string hardware;
  std::string suite;
  std::string branch;
  std::string at;
  // What `report` is asked, as the path and the parameters of the page that has the answer.
  std::string question = "/";
  std::map<std::string, std::string> question_parameters;
  std::string run;
  std::string metrics;
  std::optional<Time> since;
  std::optional<Time> until;
  std::filesystem::path destination;

  // Of the commands that run in a CI job.
  ClientOptions client;
  CiJobInfo ci_job;
  std::string source_name;
  bool allow_subset = false;
  bool passes_if_unreachable = false;
  std::vector<std::string> files;
  RerunOptions rerun;
};

}  // namespace tcid::cli
