#pragma once
#include <deque>
#include <functional>
#include <future>

namespace inkmend {

// Runs tasks on other threads, at most `width` at once; with a width of 1 they run in order. What a task throws comes
// out of a later add() or wait(), oldest first. The destructor waits, so declare a queue after what its tasks use.
class TaskQueue {
 public:
  explicit TaskQueue(int width) : width_(width) {}

  // Blocks while the queue is full.
  void add(std::function<void()> task);
  void wait();
  bool busy() const;

 private:
  void finish_oldest();

  int width_;
  std::deque<std::future<void>> running_;
};

}  // namespace inkmend
