#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/verdict.h"

// How the verdicts of bisections are shown.
namespace tcid::history {

class RunView;

// "culprit", "machine", "flaky" or "no_culprit".
std::string_view Name(Verdict::Kind kind);

// Such as "culprit: commit 3f9c2ab41d, pull request #123" or "bisection took it for flaky".
std::string Describe(const Verdict& verdict);

// The address of the repository that the verdicts of this run are about. Empty if it is not known.
std::string_view BisectedRepository(const RunView& view);

// Each is empty if the verdict names none. So is an address without a repository.
std::string ShortCommit(const Verdict& verdict);
std::string CommitUrl(const Verdict& verdict,
                      std::string_view repository = "https://github.com/huggingface/transformers");
std::string PullRequestUrl(const Verdict& verdict,
                           std::string_view repository = "https://github.com/huggingface/transformers");

// For an alert: sentences of bounded length on the verdicts of its tests, each with a space before it.
std::string DescribeVerdicts(std::span<const Verdict> verdicts, std::string_view repository);

}  // namespace tcid::history
