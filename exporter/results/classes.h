#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace tcid {

// Why a test fails. The values are stored, so add new ones at the end.
enum class Cause : std::uint8_t { kOutOfMemory, kNetwork, kImport, kDevice, kTimeout, kMismatch, kOther, kDisk };
inline constexpr std::array kCauses{Cause::kOutOfMemory, Cause::kNetwork,  Cause::kImport, Cause::kDevice,
                                    Cause::kTimeout,     Cause::kMismatch, Cause::kOther,  Cause::kDisk};

// Why a test is skipped.
enum class SkipReason : std::uint8_t { kPackage, kHardware, kModel, kSlow, kOther };
inline constexpr std::array kSkipReasons{SkipReason::kPackage, SkipReason::kHardware, SkipReason::kModel,
                                         SkipReason::kSlow, SkipReason::kOther};

std::string_view Name(Cause cause);
std::string_view Name(SkipReason reason);

// Whether the machine is a likelier culprit than the code.
bool IsMachineCause(Cause cause);

}  // namespace tcid
