#include "host/storage/event_queue.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "spindrift/error.h"

namespace spindrift {

EventQueue::EventQueue(kernels::Device& device, const kernels::EventQueue& view, kernels::EventQueue* on_device)
    : device_(device), view_(view), on_device_(on_device) {
  move_to(view.capacity, 0);
}

void EventQueue::move_to(uint32_t capacity, uint32_t queued) {
  auto events = device_.allocate<kernels::ParentEvent>(capacity);
  if (queued > 0) device_.copy(events.get(), events_.get(), queued * sizeof(kernels::ParentEvent));
  events_ = std::move(events);
  view_.events = events_.get();
  view_.capacity = capacity;
  device_.upload(on_device_, &view_, sizeof(view_));
}

void EventQueue::reserve(int64_t more, int64_t most_in_pass, const RequireFree& require_free) {
  const int64_t most_before = std::exchange(most_queued_, std::min(most_queued_ + more, most_in_pass));
  if (most_queued_ <= view_.capacity) return;
  const uint32_t queued = most_before == 0 ? 0 : device_.read(&view_.child->queued, 1).front();
  most_queued_ = std::min(queued + more, most_in_pass);
  if (most_queued_ <= view_.capacity) return;

  constexpr int64_t kMostEvents = std::numeric_limits<uint32_t>::max();
  if (most_queued_ > kMostEvents)
    throw InputError(fmt::format("a sub-emitter may have more than the limit of {} events at once", kMostEvents));
  const int64_t capacity = std::min(most_queued_ + most_queued_ / 8, kMostEvents);
  require_free(capacity * sizeof(kernels::ParentEvent));
  move_to(static_cast<uint32_t>(capacity), queued);
}

}  // namespace spindrift
