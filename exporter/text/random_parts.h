#pragma once

// The parts of a test's name that change from run to run.

#include <string>

namespace tcid::text {

// Masks what is sure to be random: object addresses and the names of temporary folders.
std::string WithoutRandomParts(std::string id);

// Also masks what only may be: GUIDs, hashes, dates, times and numbers of four digits or more. Constants look the same,
// so this serves only to match a test that has gone with one that has come in its place.
std::string WithoutPossiblyRandomParts(std::string id);

}  // namespace tcid::text
