#pragma once

#include "host/program/program.h"
#include "kernels/embedding/reports.h"
#include "spindrift/device_views.h"

namespace spindrift {

/// Lists the deaths and collisions of one emitter for the caller. It only enqueues.
class Reporter {
 public:
  Reporter(kernels::Device& device, const Reports& reports, const Program& program, size_t emitter,
           const kernels::Progress* progresses);

  EventView view() const;

  void clear();
  void begin_list();
  /// Follows each pass.
  void gather();
  void forget_preview();

 private:
  kernels::Device& device_;
  kernels::Buffer<kernels::Report> list_;
  kernels::Buffer<uint32_t> happened_;
  uint32_t capacity_;
  int64_t slots_;
  std::vector<kernels::GatherReports> gatherers_;  // one for each log
};

}  // namespace spindrift
