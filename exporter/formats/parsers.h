#pragma once

#include <string_view>

#include "formats/input.h"
#include "results/report.h"
#include "results/result.h"

namespace tcid::formats {

// Each format has a file of its own, with one function that recognises it and one that reads it. parse.cpp has a row
// for each.

// Reads one JUnit report into its records. Records are not merged here, because that depends on settings.
// The counts in headers are never used.
bool IsJunit(const Input& input);
Result<Report> ParseJunit(const Input& input);

// Reads Visual Studio's TRX, which `dotnet test --logger trx` writes.
bool IsTrx(const Input& input);
Result<Report> ParseTrx(const Input& input);

// Reads the XML of NUnit 3 and later, whose root is <test-run>.
bool IsNunit(const Input& input);
Result<Report> ParseNunit(const Input& input);

// Reads xUnit.net's own XML, of any version. What other tools call "xunit" is JUnit.
bool IsXunit(const Input& input);
Result<Report> ParseXunit(const Input& input);

// Reads the Common Test Report Format. A record holds all the attempts of its test.
bool IsCtrf(const Input& input);
Result<Report> ParseCtrf(const Input& input);
// Whether the start of a file shows that it is CTRF, without parsing it.
bool StartsLikeCtrf(std::string_view start);

// Reads the events of `go test -json`, and passes over plain text between them. A test that ran several times has a
// record for each time. A file that ends inside an event is rejected, and one that ends inside a package has an error.
bool IsGoTest(const Input& input);
Result<Report> ParseGoTest(const Input& input);
// Whether some line of `text` is an event of `go test -json`.
bool HasGoTestEvent(std::string_view text);

// Reads the Test Anything Protocol, up to version 14. TAP has no classes, so the name of the file stands in for one.
// A plan that is missing or not met is an error, which is how a cut file shows.
bool IsTap(const Input& input);
Result<Report> ParseTap(const Input& input);

// Reads what `bisect` uploads:
// {"bisected": [{"model": "cart", "test": "cart::total", "kind": "culprit", "commit": "3f9c2ab"}]}
bool IsBisections(const Input& input);
Result<Report> ParseBisections(const Input& input);

// Reads new_failures_with_bad_commit.json. The logins of authors are not kept.
bool IsVerdicts(const Input& input);
Result<Report> ParseVerdicts(const Input& input);

// Reads a folder written by pytest's --make-reports. One without a summary is a job that was killed.
// Expected failures and unexpected passes count as none of the four statuses, as in pytest's own last line.
bool IsReportFolder(const Input& input);
Result<Report> ParseReportFolder(const Input& input);

// Reads a collated report. The file's name stands in for a GPU mode or a commit that the file does not state.
bool IsCollated(const Input& input);
Result<Report> ParseCollated(const Input& input);

// Reads model_results.json, or a sibling job's file, in any shape that it has had. Its name tells the suite.
// An entry that makes no sense becomes a malformed job with no counts, and the others are kept.
bool IsModelResults(const Input& input);
Result<Report> ParseModelResults(const Input& input);

}  // namespace tcid::formats
