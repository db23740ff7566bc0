// Defined in a file that the build writes, so that a new commit compiles nothing else.
#pragma once

namespace spindrift::cli {

extern const char* const kVersion;
/// Ends in "-dirty" if files had changed since, and is "unknown" outside a checkout.
extern const char* const kCommit;

}  // namespace spindrift::cli
