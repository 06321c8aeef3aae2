#include "polynomial.hpp"

namespace yoke::bench {

Operation contracted_polynomial() {
  return polynomial_operation<MultiplyAdd::contracted>("polynomial_contracted");
}

}  // namespace yoke::bench
