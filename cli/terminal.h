// Talking to the user. Results go to standard output, and all else to standard error.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/arguments.h"

namespace spindrift::cli {

using Json = nlohmann::ordered_json;

void notice(std::string_view text);
void print_json(const Json& object);
/// Null if it is not known.
Json to_json(std::optional<int64_t> total);
std::string hex(uint64_t hash);

struct Interrupted {};
/// SIGINT, SIGTERM or SIGHUP makes `stop_if_interrupted` throw, so files are left whole. A second Ctrl-C ends the
/// program at once, and so does either of the others if it comes over a second after the first.
void watch_for_interrupt();
/// The first of them to have come, or 0.
int interrupting_signal();
void stop_if_interrupted();

/// A simulation that Ctrl-C can stop.
Simulation start(Scene scene, Options options);
/// Says which device `auto` took, and if it is the CPU, why.
void announce_device(const Arguments& arguments, const Simulation& simulation);
/// Says if any particles have run off to infinity.
void warn_of_losses(Simulation& simulation);

}  // namespace spindrift::cli
