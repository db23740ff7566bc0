// Defined in a file that the build writes, so that a new commit compiles nothing else.
#pragma once

namespace spindrift::cli {

const char* version();
/// Ends in "-dirty" if files had changed since, and is "unknown" outside a checkout.
const char* commit();

}  // namespace spindrift::cli
