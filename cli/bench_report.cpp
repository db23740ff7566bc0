#include "cli/bench_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace spindrift::cli {
namespace {

/// Only what a comparison uses. Throws if any of it is missing or of the wrong type.
Json essentials_of(const Json& report) {
  Json kept{{"results", Json::array()}};
  for (const char* key : {"device", "commit", "scene"}) kept[key] = report.at(key).get<std::string>();
  kept["picture"] = report.at("picture");
  kept["sprites"] = report.value("sprites", Json()).is_string() ? report["sprites"] : Json();
  kept["settings"] = report.value("settings", std::vector<std::string>());
  for (const Json& result : report.at("results").get<std::vector<Json>>()) {
    kept["results"].push_back({{"alive", result.at("alive").get<int64_t>()},
                               {"threads", result.value("threads", Json())},
                               {"time", result.value("time", Json())},
                               {"frames", result.contains("samples_ms") ? result["samples_ms"].size() : 40},
                               {"busy", result.value("busy", false)},
                               {"frame_ms", result.at("frame_ms").get<double>()},
                               {"hash", result.at("hash").get<std::string>()},
                               {"stages", result.at("stages").get<std::map<std::string, double>>()}});
  }
  return kept;
}

/// Whether a run had a list of `--threads`.
bool varies_threads(const Json& results) {
  return std::any_of(results.begin(), results.end(),
                     [&](const Json& result) { return result["threads"] != results[0]["threads"]; });
}

Json match_of(const Json& result, const Json& candidates, bool by_threads) {
  const double alive = result["alive"];
  for (const Json& candidate : candidates) {
    if (by_threads && candidate["threads"] != result["threads"]) continue;
    if (std::abs(candidate["alive"].get<double>() - alive) <= 0.01 * alive) return candidate;
  }
  return nullptr;
}

std::string settings_of(const Json& run) {
  std::string text;
  for (const Json& setting : run["settings"]) text += " --set " + setting.get<std::string>();
  if (run["sprites"].is_string()) text += " --draw --sprites " + run["sprites"].get<std::string>();
  return text;
}

std::string text_at(const Json& object, const char* key) { return object[key].get<std::string>(); }

std::string work_of(const Json& run) {
  std::vector<int64_t> counts;
  for (const Json& result : run["results"]) counts.push_back(result["alive"]);
  return fmt::format("{} with {} alive and {}", text_at(run, "scene"), fmt::join(counts, ", "),
                     run["picture"].is_null() ? "no picture" : "a picture of " + run["picture"].dump());
}

void print_times(std::string_view name, double median, double p95, double earlier) {
  fmt::print("  {:<16}{:>11.4f}{:>11.4f}", name, median, p95);
  if (earlier > 0) fmt::print("{:>12.4f}{:>+8.1f}%", earlier, 100 * (median / earlier - 1));
  fmt::print("\n");
}

void print_emitters(const Json& result) {
  fmt::print("  {:<16}{:>11}{:>11}{:>11}\n", "emitter", "adds, ms", "+/-", "alive");
  for (const Json& emitter : result["emitters"]) {
    fmt::print("    {:<14}{:>11.4f}{:>11.4f}{:>11}\n", text_at(emitter, "name"), emitter["adds_ms"].get<double>(),
               emitter["spread_ms"].get<double>(), emitter["alive"].get<int64_t>());
  }
  fmt::print("  with no births, a frame takes {:.4f} ms\n", result["empty_frame_ms"].get<double>());
}

void print_result(const Json& result, bool names_threads) {
  const Json earlier = result.value("earlier", Json());
  const bool compared = earlier.is_object();
  const bool ends_alike = compared && earlier["frames"] == result["samples_ms"].size() &&
                          (earlier["time"].is_null() || earlier["time"] == result["time"]);
  fmt::print("\n{} alive{}, hash {}{}\n", result["alive"].get<int64_t>(),
             names_threads ? fmt::format(", --threads {}", result["threads"].get<int>()) : "", text_at(result, "hash"),
             ends_alike && earlier["hash"] != result["hash"] ? "; it was " + text_at(earlier, "hash") : "");
  fmt::print("  a step and its records move {:.2f} MB at {:.1f} GB/s, {:.0f}% of a copy{}\n",
             result["bytes_moved"].get<double>() / 1e6, result["gb_per_s"].get<double>(),
             100 * result["share_of_copy"].get<double>(), result["fits_in_cache"] == true ? " (fits in cache)" : "");
  fmt::print("  timed {} from {:.4g} s; the quickest frame took {:.4f} ms{}\n", result["samples_ms"].size(),
             result["time"].get<double>(), result["least_ms"].get<double>(),
             result["busy"] == true ? "; the machine was too busy" : "");
  fmt::print("  {:<16}{:>11}{:>11}{}\n", "ms", "median", "p95", compared ? "     earlier   change" : "");
  print_times("frame", result["frame_ms"], result["p95_ms"], compared ? earlier["frame_ms"].get<double>() : 0);
  for (const auto& stage : result["stages"].items()) {
    print_times("  " + stage.key(), stage.value(), result["stages_p95"][stage.key()],
                compared ? earlier["stages"].value(stage.key(), 0.0) : 0);
  }
  if (compared) {
    for (const auto& stage : earlier["stages"].items()) {
      if (!result["stages"].contains(stage.key())) print_times("  " + stage.key(), 0, 0, stage.value());
    }
    if (earlier["busy"] == true) fmt::print("  the machine was too busy in the earlier run\n");
  }
  if (result.contains("emitters")) print_emitters(result);
}

}  // namespace

Json read_report(const std::string& file) {
  std::ifstream stream(file);
  if (!stream) throw InputError(fmt::format("--compare: cannot read {}", file));
  try {
    return essentials_of(Json::parse(stream));
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(
        fmt::format("--compare: {} is not the output of `bench --json`: {}", file, cause.substr(cause.find(' ') + 1)));
  }
}

void compare_reports(Json& report, const Json& earlier) {
  const bool same_work = report["scene"] == earlier["scene"] && report["picture"] == earlier["picture"];
  const bool by_threads = varies_threads(report["results"]) || varies_threads(earlier["results"]);
  for (Json& result : report["results"]) {
    result["earlier"] = same_work ? match_of(result, earlier["results"], by_threads) : Json();
    if (result["earlier"].is_null()) {
      notice(fmt::format(
          "--compare: the earlier run did not time {} with {} alive and the same {}--draw and --size; it timed {}",
          text_at(report, "scene"), result["alive"].get<int64_t>(), by_threads ? "--threads, " : "", work_of(earlier)));
    }
  }
  report["earlier"] = {{"device", earlier["device"]},
                       {"commit", earlier["commit"]},
                       {"settings", earlier["settings"]},
                       {"sprites", earlier["sprites"]}};
}

void print_report(const Json& report) {
  fmt::print("device:   {}, {}\n", text_at(report, "device"), text_at(report, "processor"));
  if (!report["driver"].is_null()) fmt::print("driver:   {}\n", text_at(report, "driver"));
  fmt::print("memory:   a copy moves {:.0f} GB/s, and the cache holds {} MiB\n", report["copy_gb_per_s"].get<double>(),
             report["cache_bytes"].get<size_t>() >> 20);
  fmt::print("commit:   {}\n", text_at(report, "commit"));
  fmt::print("scene:    {}{}\n", text_at(report, "scene"), settings_of(report));
  if (report.contains("earlier")) {
    const Json& earlier = report["earlier"];
    fmt::print("earlier:  {} on {}{}\n", text_at(earlier, "commit"), text_at(earlier, "device"), settings_of(earlier));
  }
  for (const Json& result : report["results"]) print_result(result, varies_threads(report["results"]));
}

}  // namespace spindrift::cli
