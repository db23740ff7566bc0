# Writes OUTPUT, which defines what cli/version.h declares, from VERSION and the checkout in SOURCE. Run with `cmake -P`.

execute_process(COMMAND git --git-dir=.git describe --always --dirty --abbrev=12 --exclude=*
  WORKING_DIRECTORY ${SOURCE} OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "cli/version.h"
const char* spindrift::cli::version() { return "@VERSION@"; }
const char* spindrift::cli::commit() { return "@commit@"; }
]] @ONLY)
