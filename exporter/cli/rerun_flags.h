#pragma once

#include <CLI/App.hpp>
#include <span>

#include "cli/options.h"

// The flags of the two commands that run tests.
namespace tcid::cli {

void AddConfirmFlags(CLI::App& command, Options& options);
void AddBisectFlags(CLI::App& command, Options& options);

// Call after parsing. CLI11 reads a word such as [a,b] as a list, so the words after "--" are taken again as they are.
void TakeTestCommand(std::span<const char* const> arguments, RerunOptions& options);

}  // namespace tcid::cli
