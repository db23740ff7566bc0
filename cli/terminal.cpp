#include "cli/terminal.h"

#include <fmt/format.h>

#include <csignal>

namespace spindrift::cli {
namespace {

volatile std::sig_atomic_t interrupted = 0;

}  // namespace

void notice(std::string_view text) { std::fputs(fmt::format("spindrift: {}\n", text).c_str(), stderr); }

void print_json(const Json& object) { fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace)); }

Json to_json(std::optional<int64_t> total) { return total ? Json(*total) : Json(nullptr); }

std::string hex(uint64_t hash) { return fmt::format("{:016x}", hash); }

void watch_for_interrupt() {
  std::signal(SIGINT, [](int number) {
    interrupted = 1;
    std::signal(number, SIG_DFL);
  });
  // These then become errors of the write, with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void stop_if_interrupted() {
  if (interrupted != 0) throw Interrupted();
}

Simulation start(Scene scene, Options options) {
  options.on_long_work = &stop_if_interrupted;
  return Simulation(std::move(scene), options);
}

void announce_device(const Arguments& arguments, const Simulation& simulation) {
  if (arguments.options().device != DeviceKind::automatic) return;
  std::string text = "running on " + simulation.device_name();
  try {
    describe_device({.device = DeviceKind::cuda});
  } catch (const std::runtime_error& error) {
    text += fmt::format("; {}", error.what());
  }
  notice(text);
}

}  // namespace spindrift::cli
