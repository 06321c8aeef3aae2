#include "yoke/core/recording.hpp"

#include <string>
#include <utility>

namespace yoke {

struct Recording::State {
  ExecutionSpace exec;
  std::string label;
  detail::Tape tape;
};

Recording::Recording(std::shared_ptr<const State> state) : state_(std::move(state)) {}

void Recording::replay() const {
  detail::Backend& backend = state_->exec.backend();
  backend.refuse_while_recording(state_->label.c_str(), "replaying");
  backend.refuse_beside_recording(state_->label.c_str());
  const detail::Activity activity(backend, state_->label.c_str(), 0);
  for (const auto& task : state_->tape.tasks) task->run(backend);
}

Recording record(const ExecutionSpace& exec, Label label, detail::FunctionRef<void()> step) {
  const auto state = std::make_shared<Recording::State>(Recording::State{exec, label.c_str(), {}});
  exec.backend().record(label.c_str(), state->tape, step);
  return Recording(state);
}

}  // namespace yoke
