#include "support.hpp"

namespace kumosim::test {

TEST_CASE("quantities are read however they are usually spelt") {
  struct Case {
    const char* text;
    Unit unit;
    double value;
  };
  for (const Case& one : std::initializer_list<Case>{{"10Mbps", Unit::bandwidth, 1.25e6},
                                                     {"10 Mbit/s", Unit::bandwidth, 1.25e6},
                                                     {"10 mbps", Unit::bandwidth, 1.25e6},
                                                     {"10 MB/s", Unit::bandwidth, 1e7},
                                                     {"10 MBps", Unit::bandwidth, 1e7},
                                                     {"10 Mb/s", Unit::bandwidth, 1.25e6},
                                                     {"1.5e3 MB", Unit::size, 1.5e9},
                                                     {"2 GiB", Unit::size, 2147483648.0},
                                                     {"8 Mb", Unit::size, 1e6},
                                                     {"8 MB", Unit::size, 8e6},
                                                     {"170 bit", Unit::size, 21.25},
                                                     {"5 us", Unit::time, 5e-6},
                                                     {"5 µs", Unit::time, 5e-6},
                                                     {"5 μs", Unit::time, 5e-6},
                                                     {"2 hours", Unit::time, 7200},
                                                     {"5,8 s", Unit::time, 5.8},
                                                     {"1\u00a0min", Unit::time, 60},
                                                     {"0", Unit::time, 0},
                                                     {"1/h", Unit::price, 720},
                                                     {"8,000 JPY/month", Unit::price, 8000},
                                                     {"100 000 per month", Unit::price, 1e5},
                                                     {"10 %", Unit::fraction, 0.1},
                                                     {"30/min", Unit::frequency, 0.5},
                                                     {"2 s/GB", Unit::time_per_size, 2e-9},
                                                     {"0.4 kg/kWh", Unit::carbon_intensity, 400}}) {
    INFO(std::string(one.text));
    CHECK(parse_quantity(one.text, one.unit).value / std::max(one.value, 1e-30) == near(one.value > 0 ? 1 : 0));
  }
}

TEST_CASE("a quantity that is wrong or ambiguous is refused with its cause") {
  CHECK_THROWS_WITH(parse_quantity("10", Unit::bandwidth), R"("10" has no unit; write for example "10 Mbps")");
  CHECK_THROWS_WITH(parse_quantity("1 gb", Unit::size), R"("gb" may mean bits or bytes; write Gbit or GB)");
  CHECK_THROWS_WITH(parse_quantity("1,500 MB", Unit::size), R"("1,500" is ambiguous; write 1500 or 1.500)");
  for (const char* bad : {"-1 s", "5 m", "5 MB", "s", "1e400 s", "nan s", "1.2.3 s", "", "1e30 s"})
    CHECK_THROWS_AS(parse_quantity(bad, Unit::time), ValueError);
}

TEST_CASE("a file's decimal mark settles numbers that could be read two ways") {
  CHECK(parse_number("1.500", DecimalMark::comma) == 1500);
  CHECK(parse_number("1,500", DecimalMark::comma) == 1.5);
  CHECK(parse_number("1,500", DecimalMark::point) == 1500);
  CHECK(parse_number("1.234.567,5") == 1234567.5);
  CHECK(parse_number("8,412.5") == 8412.5);
}

TEST_CASE("distributions have the means that they claim") {
  using Shape = Distribution::Shape;
  for (const Distribution& one : {Distribution{Shape::exponential, 2, 0, {}},
                                  {Shape::uniform, 1, 5, {}},
                                  {Shape::normal, 1, 2, {}},
                                  {Shape::lognormal, 3, 1, {}},
                                  {Shape::choice, 0, 0, {1, 2, 6}}}) {
    Random random(1, "test");
    double sum = 0;
    for (int i = 0; i < 200'000; ++i) sum += one.draw(random);
    CHECK(sum / 200'000 == near(one.mean(), 0.01));
  }
}

TEST_CASE("percentiles are within 0.4%") {
  Sketch sketch;
  for (int i = 100'000; i >= 1; --i) sketch.add(i * 1e-3);
  CHECK(sketch.quantile(0.5) == near(50, 0.004));
  CHECK(sketch.quantile(0.99) == near(99, 0.004));
  CHECK(sketch.mean() == near(50.0005));
}

}  // namespace kumosim::test
