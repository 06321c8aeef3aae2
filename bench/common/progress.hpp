#pragma once

#include <unistd.h>

#include <cstddef>
#include <iostream>
#include <string>

namespace yoke::bench {

/// One line on standard error that says what is running. It shows only on a terminal.
class Progress {
 public:
  explicit Progress(std::size_t steps) : steps_(steps) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void next(const std::string& what) {
    heading_ = std::string("[").append(std::to_string(++step_)) + "/" + std::to_string(steps_) +
               "] " + what;
    show(heading_);
  }

  /// Says how far the current step is.
  void within(const std::string& part) const { show(heading_ + ": " + part); }

  void clear() const { show(""); }

 private:
  void show(const std::string& line) const {
    if (terminal_) std::cerr << "\r\x1b[K" << line << std::flush;
  }

  std::size_t steps_;
  std::size_t step_ = 0;
  std::string heading_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
};

}  // namespace yoke::bench
