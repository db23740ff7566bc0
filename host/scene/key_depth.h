// toml++ recurses once for each part of a dotted key, so a very deep one overflows the stack.
#pragma once

#include <string>
#include <string_view>

namespace spindrift {

constexpr int kMaxKeyParts = 200;

/// Throws InputError if a key in the TOML text has too many parts, counting those of the inline tables around it.
void refuse_deep_keys(std::string_view text, const std::string& origin);

}  // namespace spindrift
