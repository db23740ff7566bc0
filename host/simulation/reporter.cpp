#include "host/simulation/reporter.h"

#include "kernels/particles/plan.h"

namespace spindrift {

using kernels::Report;

static_assert(sizeof(Event) == sizeof(Report) && offsetof(Event, id) == offsetof(Report, id) &&
              offsetof(Event, position) == offsetof(Report, state) &&
              offsetof(Event, kind) == offsetof(Report, trigger));
static_assert(static_cast<int>(Event::Kind::collision) == static_cast<int>(kernels::EventLog::Trigger::collision));

Reporter::Reporter(kernels::Device& device, const Reports& reports, const Program& program, size_t emitter,
                   const kernels::Progress* progresses)
    : device_(device),
      list_(device.allocate<Report>(reports.capacity)),
      happened_(device.allocate<uint32_t>(1)),
      capacity_(reports.capacity),
      slots_(int64_t{program.emitters[emitter].ring} * kernels::kChunkSize) {
  for (const kernels::EventLog& log : program.reported.at(emitter))
    gatherers_.push_back(
        {program.on_device + emitter, progresses + emitter, log, list_.get(), happened_.get(), capacity_});
}

EventView Reporter::view() const { return {reinterpret_cast<const Event*>(list_.get()), happened_.get(), capacity_}; }

void Reporter::clear() {
  for (const kernels::GatherReports& gatherer : gatherers_) {
    // This byte makes a time long before any birth.
    device_.fill(gatherer.log.times, 0xC0, slots_ * gatherer.log.max_events * sizeof(kernels::Tick));
    device_.fill(gatherer.log.latest_passes, 0xC0, gatherer.log.parent_ring * sizeof(kernels::Step));
  }
  begin_list();
}

void Reporter::begin_list() { device_.fill(happened_.get(), 0, sizeof(uint32_t)); }

void Reporter::gather() {
  for (const kernels::GatherReports& gatherer : gatherers_) device_.for_each(slots_, gatherer);
}

void Reporter::forget_preview() {
  for (const kernels::GatherReports& gatherer : gatherers_) {
    device_.for_each(slots_ * gatherer.log.max_events,
                     kernels::ForgetPreviewedEvents{gatherer.log.times, gatherer.progress});
  }
}

}  // namespace spindrift
