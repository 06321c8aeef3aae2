// Draws a 1170×540 picture of the Mandelbrot set, and blurs it with a Gaussian. The picture that it
// writes is sharp on the left and blurred on the right.
//
// Usage: blur [FILE], where FILE is a PPM picture, by default blur.ppm.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <vector>
#include <yoke/yoke.hpp>

using yoke::Index;

namespace {

constexpr Index width = 1170;
constexpr Index height = 540;
constexpr Index radius = 6;
constexpr Index taps = 2 * radius + 1;

/// How soon the point escapes, from 0 to 1, or 0 if it does not.
YOKE_FUNCTION float escape(float x, float y) {
  constexpr int most = 64;
  float re = 0;
  float im = 0;
  for (int step = 0; step < most; ++step) {
    if (re * re + im * im > 4) return static_cast<float>(step) / most;
    const float next = re * re - im * im + x;
    im = 2 * re * im + y;
    re = next;
  }
  return 0;
}

/// Binomial weights, which are close to a Gaussian's and sum to exactly 1.
std::vector<float> bell() {
  std::vector<float> weights(taps);
  weights[0] = 1;
  for (Index round = 1; round < taps; ++round) {
    for (Index i = round; i >= 0; --i) weights[i] = (weights[i] + (i > 0 ? weights[i - 1] : 0)) / 2;
  }
  return weights;
}

/// The largest error of a sample of the pixels, against the blur's definition in double.
double largest_error(yoke::View<const float, 3> sharp, yoke::View<const float, 3> blurred) {
  const std::vector<float> weights = bell();
  double largest = 0;
  for (Index cell = 0; cell < sharp.size(); cell += 37) {
    const Index colour = cell / (height * width);
    const Index row = cell / width % height;
    const Index column = cell % width;
    double sum = 0;
    for (Index tap = 0; tap < taps * taps; ++tap) {
      const Index i = std::clamp(row + radius - tap / taps, Index{0}, height - 1);
      const Index j = std::clamp(column + radius - tap % taps, Index{0}, width - 1);
      sum += double{weights[tap / taps]} * weights[tap % taps] * sharp(colour, i, j);
    }
    const double error = std::abs(sum - blurred(colour, row, column));
    if (!(error <= largest)) largest = std::isnan(error) ? HUGE_VAL : error;
  }
  return largest;
}

}  // namespace

int main(int argc, char** argv) try {
  const yoke::ExecutionSpace exec = yoke::select_space();
  std::fprintf(stderr, "blur on %s\n", exec.name().c_str());

  yoke::Array<float, 3> picture(exec, {3, height, width}, "picture");
  const auto sharp = picture.view();
  const yoke::Range<2> pixels({height, width});
  yoke::parallel_for(exec, "draw", pixels, YOKE_KERNEL((Index i, Index j) {
                       const Index up = height / 2 - i;
                       const float shade = escape(static_cast<float>(j) / 300 - 2.55F,
                                                  static_cast<float>(up) / 300);
                       sharp(0, i, j) = std::min(2 * shade, 1.0F);
                       sharp(1, i, j) = std::sqrt(shade);
                       sharp(2, i, j) = std::min(6 * shade, 1 - shade);
                     }));

  // A Gaussian separates: one pass along the rows, and one down the columns.
  const std::vector<float> weights = bell();
  yoke::Array<float, 2> filter(exec, {1, taps}, "filter");
  yoke::copy(exec, yoke::view<2>(weights, {1, taps}), filter);
  yoke::Array<float, 2> halfway(exec, {height, width}, "halfway");
  yoke::Array<float, 3> result(exec, picture.extents(), "result");
  for (Index colour = 0; colour < 3; ++colour) {
    yoke::convolve(exec, filter, yoke::slice(picture, colour, yoke::all, yoke::all), halfway,
                   yoke::Boundary::nearest);
    yoke::convolve(exec, yoke::transposed(filter), halfway,
                   yoke::slice(result, colour, yoke::all, yoke::all), yoke::Boundary::nearest);
  }

  yoke::Array<unsigned char, 3> bytes(exec, {height, width, 3}, "bytes", yoke::MemorySpace::pinned);
  const auto blurred = result.view();
  const auto out = bytes.view();
  yoke::parallel_for(exec, "interleave", pixels, YOKE_KERNEL((Index i, Index j) {
                       for (Index colour = 0; colour < 3; ++colour) {
                         const float value =
                             j < width / 2 ? sharp(colour, i, j) : blurred(colour, i, j);
                         out(i, j, colour) = static_cast<unsigned char>(std::rint(255 * value));
                       }
                     }));
  exec.fence();
  const char* name = argc > 1 ? argv[1] : "blur.ppm";
  std::ofstream file(name, std::ios::binary);
  file << "P6\n" << width << ' ' << height << "\n255\n";
  file.write(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (!file.flush()) throw yoke::Error(std::string("cannot write ") + name);
  std::fprintf(stderr, "wrote %s\n", name);

  yoke::Array<float, 3> before(exec, picture.extents(), "before", yoke::MemorySpace::host);
  yoke::Array<float, 3> after(exec, picture.extents(), "after", yoke::MemorySpace::host);
  yoke::copy(exec, picture, before);
  yoke::copy(exec, result, after);
  const double error = largest_error(before.view(), after.view());
  std::printf("the largest error of the blur is %.3g\n", error);
  return error < 1e-6 ? 0 : 1;
} catch (const yoke::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
