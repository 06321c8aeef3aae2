#pragma once

#include <mpfr.h>

#include "support/support.hpp"

namespace test {

class BigFloat {
 public:
  explicit BigFloat(double value, mpfr_prec_t bits = 128) {
    mpfr_init2(number_, bits);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  BigFloat(const BigFloat&) = delete;
  BigFloat& operator=(const BigFloat&) = delete;
  ~BigFloat() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }

  template <class T>
  T nearest() const {
    if constexpr (std::is_same_v<T, float>) {
      return mpfr_get_flt(number_, MPFR_RNDN);
    } else {
      return mpfr_get_d(number_, MPFR_RNDN);
    }
  }

 private:
  mpfr_t number_;
};

}  // namespace test
