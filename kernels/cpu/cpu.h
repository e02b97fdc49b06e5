// The CPU back end.
#pragma once
#include <any>
#include <oneapi/dnnl/dnnl.hpp>

#include "kernels/core/backend.h"

namespace inkmend {

class Cpu final : public Backend {
 public:
  // What an operation prepares once for each shape, and then runs with any pointers.
  template <class Op>
  using Primitive = std::function<void(const Op&)>;

  explicit Cpu(Group& group);

  Cpu* as_cpu() override { return this; }
  std::string name() const override;
  bool multiplies_bf16() const override;
  int processors() const override { return 32; }
  size_t free_bytes() const override;
  Buffer allocate(size_t bytes) override;
  Buffer allocate_on_host(size_t bytes) override { return allocate(bytes); }
  void copy(void* to, const void* from, size_t bytes) override;
  void synchronize() override {}
  std::function<void()> replay(const std::vector<Launch>& launches) override;
  double time(const std::function<void()>& work) override;

  const dnnl::engine& engine() const { return engine_; }
  std::byte* workspace(size_t bytes) { return workspace_.get(*this, bytes); }
  // `prepare` is called only for a key that is new.
  template <class Op>
  void run_primitive(const Op& op, const std::vector<int64_t>& key, Primitive<Op> (*prepare)(Cpu&, const Op&)) {
    std::any& kept = slot_for(key);
    if (!kept.has_value()) kept = prepare(*this, op);
    std::any_cast<const Primitive<Op>&>(kept)(op);
  }

  struct Argument {
    int role;
    dnnl::memory::desc layout;
    const void* data;
  };
  void execute(const dnnl::primitive& primitive, const std::vector<Argument>& arguments);

 private:
  std::any& slot_for(const std::vector<int64_t>& key);

  dnnl::engine engine_;
  dnnl::stream stream_;
  Workspace workspace_;
  std::map<std::vector<int64_t>, std::any> primitives_;
};

inline dnnl::memory::data_type dnnl_type(DType type) {
  return type == DType::F32 ? dnnl::memory::data_type::f32 : dnnl::memory::data_type::bf16;
}

// oneDNN 2 describes an operation in a separate object, which oneDNN 3 dropped. `hint` is empty or the forward pass.
template <class Primitive, class... Hint>
auto describe(const Cpu& cpu, const dnnl::primitive_attr& attributes, const Hint&... hint) {
  return [&](const auto&... operation) {
#if DNNL_VERSION_MAJOR >= 3
    return typename Primitive::primitive_desc(cpu.engine(), operation..., hint..., attributes);
#else
    return
        typename Primitive::primitive_desc(typename Primitive::desc(operation...), attributes, cpu.engine(), hint...);
#endif
  };
}

}  // namespace inkmend
