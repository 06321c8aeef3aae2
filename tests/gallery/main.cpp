// Usage: gallery NAME wrong|right

#include <cstdio>

#include "gallery.hpp"

int main(int argc, char** argv) try {
  gallery::Programs programs = gallery::memory_mistakes();
  programs.merge(gallery::order_mistakes());
  programs.merge(gallery::checked_mistakes());
  if (argc != 3 || !programs.contains(argv[1])) return 2;
  if (programs[argv[1]](yoke::select_space(), std::string_view(argv[2]) == "wrong")) return 0;
  std::puts("wrong result");
  return 1;
} catch (const yoke::Error& error) {
  std::puts(error.what());
  return 1;
}
