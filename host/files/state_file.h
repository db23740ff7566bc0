// The file that holds a checkpoint. docs/time.md gives its format. It says nothing of how a device stores
// particles, so that every later release can read it.
#pragma once

#include "host/storage/saved.h"
#include "spindrift/error.h"

namespace spindrift {

void write_state_file(const std::filesystem::path& file, const SavedState& state);

/// Throws InputError, with the reason, unless the file is whole, unaltered and of a known version.
SavedState read_state_file(const std::filesystem::path& file, size_t max_bytes);

}  // namespace spindrift
