#pragma once

#include <cstdint>

uint64_t hash_of_campfire();
