// Runs a test on several real processes.
#pragma once
#include <functional>

#include "kernels/collective/group.h"
#include "tests/engine/support/under_test.h"

namespace inkmend {

// Whether the device under test can hold so many ranks. With NCCL_HOSTID set, they may share one GPU.
bool has_room_for(int ranks);

// For each count that there is room for, calls `body` on that many ranks. This process leads, and the others are this
// program again, running the current test, whose name must therefore have no comma.
void on_ranks(const std::vector<int>& counts, const std::function<void(const std::shared_ptr<Group>&)>& body);

}  // namespace inkmend

// NOLINTNEXTLINE(bugprone-macro-parentheses): doctest needs the bare name
#define RANKS_TEST(name) TEST_CASE(name* doctest::test_suite("ranks") * doctest::skip(!inkmend::has_room_for(2)))
