#include "experiments/process/task_queue.h"

#include <algorithm>
#include <utility>

namespace inkmend {

void TaskQueue::add(std::function<void()> task) {
  if (std::ssize(running_) == width_) finish_oldest();
  // The task's captures, such as a checkpoint, are freed when it ends rather than when its future is collected.
  running_.push_back(std::async(std::launch::async, [held = std::move(task)]() mutable { std::exchange(held, {})(); }));
}

void TaskQueue::wait() {
  while (!running_.empty()) finish_oldest();
}

bool TaskQueue::busy() const {
  return std::any_of(running_.begin(), running_.end(), [](const std::future<void>& task) {
    return task.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
  });
}

void TaskQueue::finish_oldest() {
  std::future<void> oldest = std::move(running_.front());
  running_.pop_front();
  oldest.get();
}

}  // namespace inkmend
