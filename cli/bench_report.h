// The report of `bench`: as a table, and beside an earlier one.
#pragma once

#include "cli/terminal.h"

namespace spindrift::cli {

/// Throws InputError unless the file holds the output of `bench --json`.
Json read_report(const std::string& file);

/// Gives each result the `earlier` one that had the same scene, picture and count, to within 1%, or null. If
/// either run had a list of threads, they must be the same too.
void compare_reports(Json& report, const Json& earlier);

void print_report(const Json& report);

}  // namespace spindrift::cli
