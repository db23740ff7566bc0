#include "cli/terminal.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <csignal>

namespace spindrift::cli {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_signal_time = Clock::time_point::max();
static_assert(decltype(first_signal_time)::is_always_lock_free);

void on_signal(int number) {
  // `timeout` and a closing terminal each send their signal twice, so a quick repeat must not force an exit.
  constexpr std::chrono::seconds kGrace(1);
  if (number == SIGINT) std::signal(number, SIG_DFL);
  if (int none = 0; first_signal.compare_exchange_strong(none, number)) {
    first_signal_time = Clock::now();
  } else if (Clock::now() - first_signal_time.load() > kGrace) {
    std::signal(number, SIG_DFL);
    std::raise(number);
  }
}

bool is_ignored(int number) {
  struct sigaction action{};
  return sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

void notice(std::string_view text) { std::fputs(fmt::format("spindrift: {}\n", text).c_str(), stderr); }

void print_json(const Json& object) { fmt::print("{}\n", object.dump(2, ' ', false, Json::error_handler_t::replace)); }

Json to_json(std::optional<int64_t> total) { return total ? Json(*total) : Json(nullptr); }

std::string hex(uint64_t hash) { return fmt::format("{:016x}", hash); }

void watch_for_interrupt() {
  std::signal(SIGINT, &on_signal);
  for (const int number : {SIGTERM, SIGHUP}) {
    if (!is_ignored(number)) std::signal(number, &on_signal);  // `nohup` works by ignoring it
  }
  // These then become errors of the write, with a message.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

int interrupting_signal() { return first_signal; }

void stop_if_interrupted() {
  if (first_signal != 0) throw Interrupted();
}

Simulation start(Scene scene, Options options) {
  options.on_long_work = &stop_if_interrupted;
  return Simulation(std::move(scene), options);
}

void warn_of_losses(Simulation& simulation) {
  const Census census = simulation.census();
  for (size_t index = 0; index < census.emitters.size(); ++index) {
    if (const int64_t dropped = census.emitters[index].dropped.value_or(0); dropped > 0) {
      notice(fmt::format("{} particles of \"{}\" ran off to infinity, and were removed", dropped,
                         simulation.scene().emitters[index].name));
    }
  }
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
