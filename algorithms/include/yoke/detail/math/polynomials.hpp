#pragma once

// Made by tools/fit_polynomials.py. Stored results depend on these numbers: they cannot change.
// A function's parameter only picks the type.
// Each error is that of the fit alone, relative to the function.

#include "yoke/detail/math/ieee.hpp"

namespace yoke::detail::math {

/// exp(r) = 1 + r + r²·P(r) for |r| ≤ 0.3467.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 5> exp_polynomial(float) {
  // Error 2^-28.3.
  return {{0x1.fffffcp-2F, 0x1.555492p-3F, 0x1.5558bp-5F, 0x1.12398ap-7F, 0x1.6a4d7p-10F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 10> exp_polynomial(double) {
  // Error 2^-57.9.
  return {{0x1.000000000000ap-1, 0x1.5555555555507p-3, 0x1.555555555077dp-5, 0x1.1111111125d41p-7,
           0x1.6c16c1844588p-10, 0x1.a01a012ffcbfbp-13, 0x1.a01999e079d2ep-16, 0x1.71df2p-19,
           0x1.28ad9p-22, 0x1.ad7f5p-26}};
}

/// 2^r = 1 + r·P(r) for |r| ≤ 0.5.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 6> exp2_polynomial(float) {
  // Error 2^-28.3.
  return {{0x1.62e43p-1F, 0x1.ebfbdcp-3F, 0x1.c6af7ap-5F, 0x1.3b2dd2p-7F, 0x1.5f0948p-10F,
           0x1.417a9cp-13F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 11> exp2_polynomial(double) {
  // Error 2^-57.4.
  return {{0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5ap-3, 0x1.c6b08d704a08dp-5, 0x1.3b2ab6fba06e8p-7,
           0x1.5d87fe78c3875p-10, 0x1.4309130e42041p-13, 0x1.ffcbfbb3313bp-17,
           0x1.62bfc837605fbp-20, 0x1.b5268p-24, 0x1.e61b5p-28, 0x1.e79bbp-32}};
}

/// expm1(r) = r + r²·P(r) for |r| ≤ 0.41.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 6> expm1_polynomial(float) {
  // Error 2^-29.6.
  return {
      {0x1.p-1F, 0x1.555554p-3F, 0x1.555494p-5F, 0x1.111278p-7F, 0x1.6db76p-10F, 0x1.9f9c98p-13F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 11> expm1_polynomial(double) {
  // Error 2^-58.6.
  return {{0x1.p-1, 0x1.5555555555567p-3, 0x1.5555555555501p-5, 0x1.111111110af45p-7,
           0x1.6c16c16c33551p-10, 0x1.a01a01cac774ep-13, 0x1.a01a013e0f906p-16,
           0x1.71ddb9beb549dp-19, 0x1.27e57p-22, 0x1.afc25p-26, 0x1.1ee69p-29}};
}

/// sinh(x) = x + x³·P(x²) for |x| ≤ 0.3467.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 2> sinh_polynomial(float) {
  // Error 2^-26.2.
  return {{0x1.5554bp-3F, 0x1.1227ap-7F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 5> sinh_polynomial(double) {
  // Error 2^-61.7.
  return {{0x1.5555555555559p-3, 0x1.111111110f657p-7, 0x1.a01a01aff7b26p-13, 0x1.71ddf8451dbcfp-19,
           0x1.af5ebp-26}};
}

/// cosh(x) = 1 + x²·P(x²) for |x| ≤ 0.3467.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 3> cosh_polynomial(float) {
  // Error 2^-33.3.
  return {{0x1.p-1F, 0x1.5554e6p-5F, 0x1.6d4f18p-10F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 5> cosh_polynomial(double) {
  // Error 2^-58.0.
  return {{0x1.000000000000bp-1, 0x1.55555555501e4p-5, 0x1.6c16c185697fdp-10, 0x1.a01996fe73a7fp-16,
           0x1.28b01p-22}};
}

/// tanh(x) = x + x³·P(x²) for |x| ≤ 0.5625.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 5> tanh_polynomial(float) {
  // Error 2^-29.4.
  return {{-0x1.555548p-2F, 0x1.110c62p-3F, -0x1.b906dcp-5F, 0x1.581d9ap-6F, -0x1.94a21ep-8F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 10> tanh_polynomial(double) {
  // Error 2^-54.8.
  return {{-0x1.555555555543cp-2, 0x1.11111110fbebbp-3, -0x1.ba1ba1a8705efp-5, 0x1.664f44d82ca0ap-6,
           -0x1.226dc50e852a9p-7, 0x1.d6c31b4b7f9cap-9, -0x1.7cd65c6766ff9p-10, 0x1.2ef64p-11,
           -0x1.b4b06p-13, 0x1.a01b3p-15}};
}

/// log(1 + f) = f + f²·P(f) for |f| ≤ 1/3.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 9> log_polynomial(float) {
  // Error 2^-27.7.
  return {{-0x1.p-1F, 0x1.555506p-2F, -0x1.fffef2p-3F, 0x1.99d064p-3F, -0x1.559d8ep-3F,
           0x1.1ed37ep-3F, -0x1.f31706p-4F, 0x1.1e77d6p-3F, -0x1.07fa88p-3F}};
}

/// log((1 + s)/(1 - s)) = 2s + s³·P(s²) for |s| ≤ 0.1716.
YOKE_DETAIL_INLINE constexpr Polynomial<double, 7> log_polynomial(double) {
  // Error 2^-59.4.
  return {{0x1.555555555558fp-1, 0x1.99999999805b7p-2, 0x1.24924941c3e08p-2, 0x1.c71c5211cde4dp-3,
           0x1.74664p-3, 0x1.39a18p-3, 0x1.2f08p-3}};
}

/// log((2 + u)/(2 - u)) = u + u³/12 + u⁵·P(u²) for |u| ≤ 0.3432.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 3> long_log_polynomial(float) {
  // Error 2^-36.8.
  return {{0x1.999ap-7F, 0x1.24528p-9F, 0x1.dfa11ep-12F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 8> long_log_polynomial(double) {
  // Error 2^-67.7.
  return {{0x1.9999999999978p-7, 0x1.2492492494d3p-9, 0x1.c71c71c4444e1p-12, 0x1.745d18609445ap-14,
           0x1.3b136p-16, 0x1.1120cp-18, 0x1.de32fp-21, 0x1.eb158p-23}};
}

/// sin(x) = x + x³·P(x²) for |x| ≤ 0.792.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 3> sin_polynomial(float) {
  // Error 2^-27.8.
  return {{-0x1.555544p-3F, 0x1.1106cap-7F, -0x1.991e1ep-13F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 6> sin_polynomial(double) {
  // Error 2^-57.8.
  return {{-0x1.5555555555547p-3, 0x1.111111110f598p-7, -0x1.a01a019bb4ccp-13,
           0x1.71de3526b8ea4p-19, -0x1.ae5e2664d8c81p-26, 0x1.5d806p-33}};
}

/// cos(x) = 1 + x²·P(x²) for |x| ≤ 0.792.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 4> cos_polynomial(float) {
  // Error 2^-32.8.
  return {{-0x1.p-1F, 0x1.55554ap-5F, -0x1.6c0c18p-10F, 0x1.99e054p-16F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 7> cos_polynomial(double) {
  // Error 2^-63.0.
  return {{-0x1.p-1, 0x1.5555555555544p-5, -0x1.6c16c16c141eep-10, 0x1.a01a019b459dfp-16,
           -0x1.27e4f7142e4b2p-22, 0x1.1ee95p-29, -0x1.8f634p-37}};
}

/// x·cot(x) = 1 + x²·P(x²) for |x| ≤ 0.792.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 4> cot_polynomial(float) {
  // Error 2^-27.2.
  return {{-0x1.555542p-2F, -0x1.6c2902p-6F, -0x1.12bd6ep-9F, -0x1.04779ap-12F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 9> cot_polynomial(double) {
  // Error 2^-57.0.
  return {{-0x1.555555555556ep-2, -0x1.6c16c16c10b46p-6, -0x1.1566abc4262d2p-9,
           -0x1.bbd776808f213p-13, -0x1.66a973cee69a6p-16, -0x1.2271d52d43044p-19, -0x1.d8dccp-23,
           -0x1.68855p-26, -0x1.aca38p-29}};
}

/// asin(x) = x + x³·P(x²) for |x| ≤ 0.5.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 5> asin_polynomial(float) {
  // Error 2^-27.6.
  return {{0x1.5555c8p-3F, 0x1.330204p-4F, 0x1.747bb8p-5F, 0x1.8c3e5p-6F, 0x1.595c6p-5F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 12> asin_polynomial(double) {
  // Error 2^-55.9.
  return {{0x1.5555555555391p-3, 0x1.333333336e726p-4, 0x1.6db6db427f8cbp-5, 0x1.f1c72c37ece8dp-6,
           0x1.6e89f451e46f5p-6, 0x1.1c6be0d46787cp-6, 0x1.c6fdcf7e2fccfp-7, 0x1.8ec2aac39f884p-7,
           0x1.abd1fp-8, 0x1.3ff3p-6, -0x1.09d0bp-6, 0x1.056cap-5}};
}

/// atan(x) = x + x³·P(x²) for |x| ≤ 1.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 8> atan_polynomial(float) {
  // Error 2^-25.8.
  return {{-0x1.5554dcp-2F, 0x1.9978eep-3F, -0x1.230ab2p-3F, 0x1.b4dffep-4F, -0x1.355464p-4F,
           0x1.61f8bcp-5F, -0x1.0c262ap-6F, 0x1.7ec704p-9F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 20> atan_polynomial(double) {
  // Error 2^-57.4.
  return {{-0x1.5555555555525p-2, 0x1.99999999954c7p-3, -0x1.249249237cd6fp-3, 0x1.c71c717f5ea82p-4,
           -0x1.745d11a85d717p-4, 0x1.3b13666157596p-4, -0x1.110e4faad453ep-4, 0x1.e1bb979586adp-5,
           -0x1.ae5e39dfe35e6p-5, 0x1.82da2d5f62e4ap-5, -0x1.59a26d4716b11p-5, 0x1.2c2b6d81d08d6p-5,
           -0x1.e9f1607e9656bp-6, 0x1.6832b77887e81p-6, -0x1.c77db0eba7d0bp-7, 0x1.d7a078d4f3c2ep-8,
           -0x1.7a21p-9,          0x1.b3d9p-11,         -0x1.3f19cp-13,        0x1.bbc0fp-17}};
}

/// erf(x) = x + x·P(x²) for |x| ≤ 1.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 7> erf_polynomial(float) {
  // Error 2^-29.4.
  return {{0x1.06eba8p-3F, -0x1.81273ep-2F, 0x1.ce2ce6p-4F, -0x1.b7f71ap-6F, 0x1.53f224p-8F,
           -0x1.a3515ep-11F, 0x1.4771fcp-14F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 12> erf_polynomial(double) {
  // Error 2^-56.0.
  return {{0x1.06eba8214db68p-3, -0x1.812746b0379a8p-2, 0x1.ce2f21a040558p-4, -0x1.b82ce311ea951p-6,
           0x1.565bccf82b38dp-8, -0x1.c02db02c52eaap-11, 0x1.f9a2b9fb38925p-14,
           -0x1.f4ca49c0a0016p-17, 0x1.b97fca633e57p-20, -0x1.5c072p-23, 0x1.d71b1p-27,
           -0x1.abae4p-31}};
}

/// erf(x) = 1 - 2^P(x - 1) for x from 1 to 4.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 6> erf_tail_polynomial(float) {
  // Error 2^-25.9.
  return {{-0x1.558eaep+1F, -0x1.e752d2p+1F, -0x1.376cbcp+0F, -0x1.e52f12p-5F, 0x1.abe4dep-7F,
           -0x1.b62274p-10F}};
}

/// erf(x) = 1 - 2^P(x - 1) for x from 1 to 6.
YOKE_DETAIL_INLINE constexpr Polynomial<double, 17> erf_tail_polynomial(double) {
  // Error 2^-54.7.
  return {{-0x1.558eada6637f3p+1, -0x1.e75328fe78bb2p+1, -0x1.37627e9b6176dp+0,
           -0x1.eb31367ae89b1p-5, 0x1.da576228a27b1p-7, -0x1.7603a8c59be4cp-9,
           0x1.66fb6671c0013p-12, 0x1.3ec95165af222p-15, -0x1.4a3989526a12dp-15,
           0x1.da17b478bb9c2p-17, -0x1.b4e2be35242bbp-19, 0x1.cc94fa9193361p-22, 0x1.8424bp-27,
           -0x1.56e3fp-26, 0x1.3d2bbp-28, -0x1.1fa82p-31, 0x1.b9c99p-36}};
}

/// erfc(x) = t·exp(-x² + 1/4 + 21u/4 + P(u)) for x from 0 to 10.25, where t = 1/(3 + x) and u = t -
/// 3/16.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 10> erfc_polynomial(float) {
  // Error 2^-26.0.
  return {{-0x1.28bf78p-4F, 0x1.e3233ep-8F, 0x1.f566fep+2F, 0x1.2607bap+1F, -0x1.1c4932p+5F,
           -0x1.55abe8p+6F, 0x1.03205p+7F, 0x1.c82dd8p+9F, -0x1.507dfp+6F, -0x1.7fd686p+12F}};
}

/// erfc(x) = t·exp(-x² + 1/4 + 21u/4 + P(u)) for x from 0 to 27.5, where t = 1/(3 + x) and u = t -
/// 3/16.
YOKE_DETAIL_INLINE constexpr Polynomial<double, 26> erfc_polynomial(double) {
  // Error 2^-58.6.
  return {
      {-0x1.28bf748f2625p-4,  0x1.e318de3c8f115p-8,   0x1.f56649211ff49p+2,   0x1.261fc9c123a91p+1,
       -0x1.1c19166e1f9bcp+5, -0x1.56ae5df0f7e02p+6,  0x1.f40cb1afaf1b7p+6,   0x1.da9166bb734cfp+9,
       0x1.2928f86ee18cap+8,  -0x1.0cc1f51fa59ep+13,  -0x1.b4a33137fd4e7p+13, 0x1.0754b7b8177f8p+16,
       0x1.9f1808e493fbep+17, -0x1.a5cfba78266d1p+18, -0x1.30718a1daaff3p+21, 0x1.92c4fa5f08306p+20,
       0x1.7eeeae8f30dep+24,  0x1.2379p+23,           -0x1.a2f92p+27,         -0x1.28176p+28,
       0x1.81611p+30,         0x1.f4b43p+31,          -0x1.0c014p+33,         -0x1.0a811p+35,
       0x1.a26e6p+34,         0x1.1ce62p+37}};
}

/// The derivative of log(erfc(x)) + x² by log(t), for t = 1/(3 + x), roughly.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 4> erfc_slope_polynomial(float) {
  // Error 2^-3.9.
  return {{0x1.0673dcp+0F, 0x1.f3f5a8p+0F, 0x1.32a14ap+4F, -0x1.58c13p+3F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 4> erfc_slope_polynomial(double) {
  // Error 2^-3.9.
  return {{0x1.0673ddd1ec5bcp+0, 0x1.f3f56p+0, 0x1.32a17p+4, -0x1.58c1dp+3}};
}

/// (1 - e)^(-1/2) = 1 + e·P(e) for e from -0.07 to 0.07.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 4> rsqrt_polynomial(float) {
  // Error 2^-25.2.
  return {{0x1.ffff86p-2F, 0x1.7fff12p-2F, 0x1.418a6p-2F, 0x1.19e0aep-2F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 3> rsqrt_polynomial(double) {
  // Error 2^-19.8.
  return {{0x1.ffff5aa71e83ap-2, 0x1.8124040f81debp-2, 0x1.41c13c76691d5p-2}};
}

/// (1 - e)^(-1/3) = 1 + e·P(e) for e from -0.105 to 0.105.
YOKE_DETAIL_INLINE constexpr Polynomial<float, 3> cbrt_polynomial(float) {
  // Error 2^-18.3.
  return {{0x1.5553aap-2F, 0x1.c9d362p-3F, 0x1.660066p-3F}};
}
YOKE_DETAIL_INLINE constexpr Polynomial<double, 6> cbrt_polynomial(double) {
  // Error 2^-32.0.
  return {{0x1.5555564d0063bp-2, 0x1.c71c770d412p-3, 0x1.61f41313dfe9bp-3, 0x1.26f1b8b9cc3f9p-3,
           0x1.03a49p-3, 0x1.cfbe6p-4}};
}

}  // namespace yoke::detail::math
