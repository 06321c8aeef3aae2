#pragma once

#include <memory>

#include "yoke/core/backend.hpp"

namespace yoke::detail::serial {

std::shared_ptr<Backend> make_backend();

}  // namespace yoke::detail::serial
