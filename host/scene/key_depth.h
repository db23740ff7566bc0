// toml++ recurses once for each part of a dotted key, so a very deep one overflows the stack.
#pragma once

#include <string>
#include <string_view>

namespace spindrift {

constexpr int kMaxKeyParts = 200;

/// Throws InputError if a key of the TOML text is past the limit, with those of the inline tables that it is in.
void refuse_deep_keys(std::string_view text, const std::string& origin);

}  // namespace spindrift
