#include "tests/experiments/capped.h"

#include "experiments/process/child_process.h"

namespace inkmend {

Outcome run_capped(const Arguments& arguments) {
  const ScratchFolder streams;
  const Arguments capped{"/bin/sh", "-c", R"(ulimit -d 1048576 && ulimit -t 20 && exec "$0" "$@")", INKMEND_PROGRAM};
  // The stacks of threads count as memory, so their number must not depend on the machine. Nor must the device.
  ChildProcess process({capped + arguments,
                        streams / "out",
                        streams / "err",
                        {{"OMP_NUM_THREADS", "2"}, {"OPENCV_FOR_THREADS_NUM", "2"}, {"CUDA_VISIBLE_DEVICES", ""}}});
  const ProcessEnd end = process.wait();
  return {end.signal ? -end.signal : end.status, content_of(streams / "out"), content_of(streams / "err"), 0};
}

}  // namespace inkmend
