#pragma once

#include <filesystem>
#include <string>

namespace spindrift {

/// The whole of a file. Throws InputError, with the file's name, if it cannot be read or is past the limit.
std::string read_file(const std::filesystem::path& file, size_t max_bytes);

}  // namespace spindrift
