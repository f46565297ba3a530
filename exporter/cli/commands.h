#pragma once

#include <string_view>

#include "cli/options.h"

// Results go to standard output and everything else to the log. Each may throw StoreError.
namespace tcid::cli {

ExitCode Serve(const Options& options);
ExitCode PrintMetrics(const Options& options);
ExitCode Check(const Options& options);
ExitCode PrintReport(const Options& options);
ExitCode PrintReplay(const Options& options);
ExitCode Export(const Options& options);
ExitCode Upload(const Options& options);
ExitCode Gate(const Options& options);
ExitCode Confirm(const Options& options);
ExitCode Bisect(const Options& options);
ExitCode Forget(const Options& options);
ExitCode BackUp(const Options& options);

// Parses the command line and runs its command.
int Main(int argc, const char* const* argv);

// Logs why a command cannot go on.
ExitCode Refuse(std::string_view message);

void Print(std::string_view text);

}  // namespace tcid::cli
