#include <sys/stat.h>

#include <bit>
#include <sstream>
#include <thread>

#include "support/scratch.hpp"
#include "support/sparse.hpp"

namespace test {
namespace {

using Dense = std::vector<double>;

template <class T = double>
yoke::SparseMatrix<T> read_text(const std::string& text) {
  const ScratchFolder folder;
  folder.write("a.mtx", text);
  return yoke::read_matrix_market<T>(space(), folder.path / "a.mtx");
}

std::string banner(const std::string& kind) { return "%%MatrixMarket matrix " + kind + "\n"; }

const std::string general = banner("coordinate real general");

TEST_CASE("Matrix Market: each format, field and symmetry") {
  const auto symmetric = read_text(banner("coordinate real symmetric") + "2 2 2\n1 1 2\n2 1 3\n");
  CHECK((symmetric.entries() == 3 && dense_of(symmetric) == Dense{2, 3, 3, 0}));
  CHECK(dense_of(read_text(banner("coordinate integer skew-symmetric") + "2 2 1\n2 1 3\n")) ==
        Dense{0, -3, 3, 0});
  CHECK(dense_of(read_text(banner("coordinate real skew-symmetric") + "2 2 1\n1 2 3\n")) ==
        Dense{0, 3, -3, 0});
  CHECK(dense_of(read_text(banner("coordinate pattern symmetric") + "3 3 2\n2 1\n2 3\n")) ==
        Dense{0, 1, 0, 1, 0, 1, 0, 1, 0});
  CHECK(dense_of(read_text(banner("array real general") + "2 3\n1\n2\n3\n4\n5\n6\n")) ==
        Dense{1, 3, 5, 2, 4, 6});
  CHECK(dense_of(read_text(banner("array integer symmetric") + "2 2\n1\n2\n3\n")) ==
        Dense{1, 2, 2, 3});
  CHECK(dense_of(read_text(banner("array real skew-symmetric") + "3 3\n1\n2\n3\n")) ==
        Dense{0, -1, -2, 1, 0, -3, 2, 3, 0});
  auto repeated = read_text(general + "1 2 3\n1 2 1\n1 1 0\n1 2 4\n");
  CHECK((repeated.entries() == 2 && dense_of(repeated) == Dense{0, 5}));
  repeated.set_values(space(), upload<double>({7, 8}));
  CHECK(dense_of(repeated) == Dense{7, 8});
  CHECK(read_text(general + "0 0 0").rows() == 0);
  CHECK(read_text(banner("array real general") + "0 4").columns() == 4);
}

TEST_CASE("Matrix Market: numbers as programs print them, rounded once") {
  const auto read = [](const std::string& word) {
    return dense_of(read_text<float>(general + "1 1 1\n1 1 " + word))[0];
  };
  for (const auto& [word, value] : std::initializer_list<std::pair<const char*, float>>{
           {".5", 0.5},
           {"-.25", -0.25},
           {"7.", 7},
           {"1E2", 100},
           {"+1.5D+01", 15},
           {"25d-2", 0.25},
           {"-1e-60", -0.0F},
           {"1e-45", 0x1p-149F},
           {"1.0000000596046447753906251", 1 + 0x1p-23F},
           {"-Inf", -inf<float>},
           {"NaN", nan<float>}}) {
    const std::string text(word);
    CHECK_MESSAGE(same(read(word), value), text);
  }
  CHECK_ERROR("line 3: the value \"1e39\" is beyond the range of a float", read("1e39"));
  CHECK_ERROR("write a decimal point", read("1,5"));
  for (const char* word : {"1.5x", "+-1", "0x10", "1e", "+"})
    CHECK_ERROR("which is not a number", read(word));
}

TEST_CASE("Matrix Market: a bad file is refused with its line and its fault") {
  const std::string skew = banner("coordinate real skew-symmetric");
  for (const auto& [text, part] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "a.mtx, line 1: the file is empty"},
           {"1 1 1\n", "starts with \"1\", and not with a banner"},
           {"\x1f\x8b\x08", "compressed"},
           {"\xff\xfe%", "UTF-16"},
           {std::string(2 << 20, '\0'), "not text"},
           {general + std::string(2 << 20, '%'), "line 2: it is longer than the limit of 1"},
           {banner("coordinate real"), "has 4 words"},
           {banner("coordinate complex general"), "the matrix is complex"},
           {banner("coordinate real upper"),
            "\"upper\"; it must be general, symmetric or skew-symmetric"},
           {banner("array pattern general"), "cannot be an array"},
           {general + "% no more\n", "line 2: the file ends before its line of sizes"},
           {general + "2 2\n", "it must have 3"},
           {general + "2 -2 0\n", "the count of columns is -2"},
           {general + "2147483648 1 0\n", "it must be from 0 to 2147483647"},
           {general + "2 2 99999999999999999999\n", "too large"},
           {general + "2 2 9223372036854775807\n1 1 1\n", "bytes cannot hold"},
           {banner("array real general") + "2000000000 2000000000\n1\n", "bytes cannot hold"},
           {general + "2000000000 1 1\n1 1 1\n", "the limit is 67108864 rows"},
           {skew + "2 3 0\n", "must be square"},
           {general + "2 2 2\r\n\r\n1 1 1\r\n", "line 4: the file ends after 1 of its 2 entries"},
           {general + "2 2 2\n1 1 1\n2 2",
            "line 4: an entry must have a row, a column and a value, but this has 2 words"},
           {general + "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more than the 1 entries"},
           {general + "2 2 1\n0 1 1\n",
            "line 3: the row is 0, but the matrix has 2 rows, counted from 1"},
           {general + "2 2 1\n1 3 1\n", "the column is 3"},
           {general + "2 2 1\n1.5 1 1\n", "\"1.5\", which is not a whole number"},
           {general + "2 2 1\n1 1 \x1b[2J\n", "\"?[2J\""},
           {banner("coordinate integer general") + "2 2 1\n1 1 0.5\n", "the banner says integer"},
           {skew + "2 2 1\n1 1 1\n", "on the diagonal"},
           {skew + "2 2 2\n1 2 1\n2 1 -1\n", "lists both (2, 1) and (1, 2)"}}) {
    const std::string& contents = text;  // clang++ 14 captures no structured binding.
    CHECK_ERROR(part, read_text(contents));
  }
  CHECK_ERROR("No such file", yoke::read_matrix_market<float>(space(), "no-such.mtx"));
  CHECK_ERROR("it is a folder", yoke::read_matrix_market<float>(space(), "."));
}

std::string text_of(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

/// The same file, as some editor or program might have saved it.
std::string restyled(Random& random, const std::string& text) {
  const std::string newline = random.pick({"\n", "\r\n", "\r"});
  std::string result = random.pick({"", "\xef\xbb\xbf", "\n "});
  for (const char letter : text.substr(0, text.size() - random.integer(0, 1))) {
    if (letter == '\n') {
      result += random.pick({"", " ", " % why"}) + newline +
                (random.coin() ? "" : random.pick({"", "\t", "% note"}) + newline) +
                random.pick({"", "  "});
    } else if (letter == ' ') {
      result += random.pick({" ", "\t", "  \t "});
    } else {
      result += random.coin() ? letter : static_cast<char>(std::toupper(letter));
    }
  }
  return result;
}

TEST_CASE(
    "Matrix Market: what is written reads back in any style, and damage is an error or a matrix") {
  Random random(2026);
  for (int round = 0; round < 60; ++round) {
    HostTriplets<double> listed{random.integer(1, 400), random.integer(1, 400)};
    // The first is longer than the reader's buffer.
    for (Index left = round == 0 ? 50'000 : random.integer(0, 30); left > 0; --left) {
      listed.add(random.integer(0, listed.rows - 1), random.integer(0, listed.columns - 1),
                 std::ldexp(random.real<double>(), static_cast<int>(random.integer(-1074, 1020))));
    }
    const auto a = listed.on();
    std::string text;
    {
      const ScratchFolder folder;
      yoke::write_matrix_market(space(), a, folder.path / "b.mtx");
      text = restyled(random, text_of(folder.path / "b.mtx"));
    }
    REQUIRE(first_difference(dense_of(read_text(text)), dense_of(a)) == -1);
    text[random.integer(0, std::ssize(text) - 1)] =
        random.pick<char>({'0', '9', '-', ' ', '\n', '%', '\0', 'e'});
    const std::string message = error_of([&] { read_text(text); });
    REQUIRE_MESSAGE((message == "no error" || contains(message, "a.mtx, line ")), message);
  }
  CHECK_ERROR("cannot write",
              yoke::write_matrix_market(space(), diffusion<float>(2).on(), "no-such-folder/a.mtx"));
}

TEST_CASE("Matrix Market: a pipe is read, and its promise is not believed") {
  const ScratchFolder folder;
  REQUIRE(mkfifo((folder.path / "pipe").c_str(), S_IRUSR | S_IWUSR) == 0);
  const auto through_pipe = [&](const std::string& text) {
    const std::jthread writer([&] { folder.write("pipe", text); });
    return yoke::read_matrix_market<double>(space(), folder.path / "pipe");
  };
  CHECK(dense_of(through_pipe(general + "1 2 1\n1 2 5\n")) == Dense{0, 5});
  CHECK_ERROR("ends after 1 of its 1000000000000000 entries",
              through_pipe(general + "1 2 1000000000000000\n1 2 5\n"));
}

// The folder has public files, and in expected.txt a line for each: its name, rows, columns and
// entries, and the sum of A·x for x(j) = 1 + j mod 7.
TEST_CASE("Matrix Market: public files give SciPy's answers" *
          doctest::skip(!std::filesystem::exists(YOKE_MATRICES "/expected.txt"))) {
  std::ifstream expected(YOKE_MATRICES "/expected.txt");
  std::string name;
  Index rows = 0, columns = 0, entries = 0, files = 0;
  for (double total = 0; expected >> name >> rows >> columns >> entries >> total; ++files) {
    INFO(name);
    const auto a = yoke::read_matrix_market<double>(space(), YOKE_MATRICES "/" + name);
    REQUIRE((a.rows() == rows && a.columns() == columns && a.entries() == entries));
    std::vector<double> x(columns);
    for (Index j = 0; j < columns; ++j) x[j] = static_cast<double>(1 + j % 7);
    Array<double> y(space(), {rows});
    yoke::spmv(space(), a, upload(x), y);
    CHECK(yoke::exact_sum(space(), y) == doctest::Approx(total).epsilon(1e-12));
  }
  CHECK(files > 0);
}

}  // namespace
}  // namespace test
