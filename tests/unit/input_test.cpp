#include "core/text.hpp"
#include "input/tables/time_trace.hpp"
#include "support.hpp"

namespace kumosim::test {
namespace {

const std::string clean = R"(platform:
  sites:
    cloud: {nodes: {n: {devices: {kind: gpu, capacity: 8 GB}}}}
    edge: {count: 2, uplink: {to: cloud, bandwidth: 10 Mbps}}
workload:
  applications:
    app:
      tasks: {t: {device: gpu, needs: 1 GB, time: 1 s}}
      flows: [{from: source, to: t, size: 1 MB}]
  requests: {count: 3}
policies: {placement: optimal}
)";

std::string error_with(const std::string& from, const std::string& to) {
  return error_of(replace_all(clean, from, to));
}

std::string requests_in(const std::string& table) {
  std::string text;
  const LoadedScenario loaded = load(clean, {"workload.requests={file: " + scratch_file("r.csv", table) + "}"});
  for (const Request& r : loaded.scenario.workload.requests)
    text += fmt::format("{:g} {} {:g} {:g} {}|", r.arrival, std::size_t{r.source.site}, r.max_response_time,
                        r.max_price, r.objective);
  return text;
}

std::string table_error(const std::string& table) {
  return error_of(clean, {"workload.requests={file: " + scratch_file("r.csv", table) + "}"});
}

std::vector<double> times_in(const std::string& table, DateOrder order = DateOrder::unknown) {
  std::vector<double> times;
  const auto stream = load_time_trace({scratch_file("t.csv", table), "", "", 0, order}).open();
  while (const auto entry = stream->next()) times.push_back(entry->time);
  return times;
}

}  // namespace

TEST_CASE("errors give file, line, column, cause and the nearest name") {
  check_mentions(error_with("10 Mbps", "10"),
                 R"(test.yaml:4:53: error: bandwidth "10" has no unit; write for example "10 Mbps")");
  check_mentions(error_with("bandwidth", "bandwith"),
                 R"(:4:42: error: unknown key "bandwith"; did you mean "bandwidth"?)");
  check_mentions(error_with("count: 2", "count: 2, count: 3"), R"(:4:22: error: key "count" is repeated)");
  check_mentions(error_with("1 MB", "-1 MB"), R"(:9:43: error: size "-1 MB" must not be negative)");
  check_mentions(error_with("optimal", "optimum"),
                 R"(:11:23: error: unknown placement policy "optimum"; did you mean "optimal"?)");
  check_mentions(error_with("to: cloud", "to: clod"), R"(:4:35: error: unknown site "clod"; did you mean "cloud"?)");
  check_mentions(error_with("cloud: {", "cloud: {uplink: {to: edge}, "), "the uplinks form a cycle");
  check_mentions(error_with("from: source", "from: t"), ":9:22: error: the flows of \"app\" form a cycle");
  check_mentions(error_with("{count: 3}", "{file: nothing.csv}"), ":10:20: error: file");
  check_mentions(error_with("10 Mbps", "0 Mbps"), "bandwidth: must be above zero");
  check_mentions(error_with("size: 1 MB}]", "size: 1 MB}"), "this is not valid YAML");
  check_mentions(error_with("  requests", "  invocations: {rate: 1/s}\n  requests"), "would never end");
  check_mentions(error_of(clean, {"platform.sites.egde.count=3"}), R"(did you mean "edge"?)");
  check_mentions(error_of(clean, {"workload.applications.app.flows.1.size=1 MB"}), "not an index of a list of 1 items");
  check_mentions(error_of(clean, {"platform.currency=JPY", "platform.sites.edge.uplink.price=5 USD/month"}),
                 R"(this price is in "USD")");
}

TEST_CASE("all of a file's errors are reported at once") {
  const std::string errors = error_of(
      replace_all(replace_all(replace_all(clean, "10 Mbps", "10"), "optimal", "best"), "count: 3", "source: egde-1"));
  CHECK(std::ranges::count(errors, '\n') == 2);
  const std::string more = error_of(
      replace_all(replace_all(replace_all(clean, "time: 1 s", "time: 1"), "to: cloud", "to: clod"), "to: t", "to: tt"));
  CHECK(std::ranges::count(more, '\n') == 2);
}

TEST_CASE("YAML as people write it gives the clean file's result") {
  const std::string expected = run(clean).summary.json();
  const std::vector<std::string> messy{
      "\xEF\xBB\xBF" + replace_all(clean, "\n", "\r\n"), "---\n" + clean + "...\n",
      replace_all(replace_all(clean, "cloud", "クラウド"), "app:", "解析:"),
      replace_all(replace_all(clean, "bandwidth: 10 Mbps", "Bandwidth: 1e1Mbit/s"), "optimal", "Optimal"),
      "defaults: &slow {bandwidth: 10 Mbps, to: nowhere}\n" + replace_all(clean, "bandwidth: 10 Mbps", "<<: *slow")};
  for (const std::string& text : messy) CHECK(run(text).summary.json() == expected);
}

TEST_CASE("input past a limit is refused") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    bomb += fmt::format("a{0}: &a{0} [{1}]\n", i, fmt::join(std::vector(10, fmt::format("*a{}", i - 1)), ", "));
  check_mentions(error_of(bomb), "aliases expanded");
  check_mentions(error_of(std::string(100'000, '[')), "nesting is deeper");
  check_mentions(error_of("a: " + std::string(70, '[') + std::string(70, ']')), "nesting is deeper");
  check_mentions(error_of(std::string(5'000'000, '#')), "above the limit of 4 MB");
  check_mentions(error_of(","), "not valid YAML");
  check_mentions(error_with("count: 2", "count: 99999999"), "above the limit");
  check_mentions(error_with("count: 3", "count: 999999999"), "limit of 20000000 requests");
  scratch_file("other.yaml", "extends: test.yaml");
  check_mentions(error_of("extends: other.yaml"), "includes itself");
}

TEST_CASE("a request table as a spreadsheet saves it gives the clean file's requests") {
  const std::string expected = "0 1 2.5 inf 1|1.5 2 inf 8500 0|";
  for (const char* table :
       {"arrival_s,source,max_response_time_s,max_price_per_month\n0,edge-0,2.5,\n1.5,edge-1,,8500\n",
        "\xEF\xBB\xBFsep=;\r\nRequests of May;;;\r\n\r\nSource;Arrival (s);Max Price "
        "(JPY/month);MAX_RESPONSE_TIME_S\r\nEdge-1;1,5;8.500;\r\n;;;\r\nedge-0;0;N/A;2,5",
        "arrival_ms\tsource\tmaxResponseTime\tmax_price_per_month\tnotes\r0\t edge-0 \t2500 "
        "ms\r1500\t\"edge-1\"\t-\t\"8 500\"\tfine\r",
        "arrival,source,max_response_time_s,max_price_per_month\n2024-03-01 "
        "00:00:01,edge-1,,\"8,500\"\n2024-02-29T23:59:59.5Z,edge-0,2.5\n"}) {
    CHECK(requests_in(table) == expected);
  }
}

TEST_CASE("a request table that is wrong or ambiguous says where and why") {
  check_mentions(table_error("arrival_s,source\n0,edge-0\n\n1,edge-7\n"), R"(r.csv:4:2: error: unknown site "edge-7")");
  check_mentions(table_error("arrival_s,source,max_responce_time_s\n0,edge-0,1\n"),
                 R"(did you mean "max_response_time")");
  check_mentions(table_error("arrival_s,source\n1,5,edge-0\n"), "more cells than the header");
  check_mentions(table_error("arrival_s;source\n1,500;edge-0\n"), "ambiguous");
  check_mentions(table_error("arrival,source\n5,edge-0\n"), "has no unit");
  check_mentions(table_error("arrival_s,source\n0,\"edge-0\n1,edge-1\n"), "never closed");
}

TEST_CASE("rows that start with a hash are data unless they are comments") {
  CHECK(requests_in("id,arrival_s,source\n#1,0,edge-0\n# old,3,edge-0\n#note\n") == "0 1 inf inf 0|");
  check_mentions(table_error("arrival_s,source\n#DIV/0!,edge-0\n"), "#DIV/0!");
}

TEST_CASE("prices in a table must be in the platform's currency") {
  const auto error = [](const std::string& header, const std::string& cell) {
    return error_of(clean, {"platform.currency=JPY",
                            "workload.requests={file: " +
                                scratch_file("r.csv", "arrival_s,source," + header + "\n0,edge-0," + cell) + "}"});
  };
  for (const char* cell : {"500 JPY", "¥500", "500円", "500 JPY/month", "8\u00a0500"})
    CHECK(error("max_price_per_month", cell) == "no error");
  check_mentions(error("max_price_per_month", "$500"), "the currency is");
  check_mentions(error("Max price (USD/month)", "500"), "the currency is");
  check_mentions(error("T.Memory_Gb", "8"), "did you mean");
}

TEST_CASE("--set removes a name with null, and does not add one") {
  CHECK(load(clean, {"platform.sites.edge=null"}).scenario.platform.sites.size() == 1);
  check_mentions(error_of(clean, {"platform.sites.egde=null"}), R"(did you mean "edge"?)");
  CHECK(error_of(clean, {"platform.sites.edge.uplink.price=null"}) == "no error");
}

TEST_CASE("timestamps in any usual spelling") {
  for (const char* table :
       {"TIMESTAMP,n\r\n2023-11-30 23:59:58.5000000,1\r\n2023-12-01 00:00:01.0000000,2",
        "time\n2023/12/1 0:00:01\n2023/11/30 23:59:58.5\n", "Time;n\n30.11.2023 23:59:58,5;1\n01.12.2023 00:00:01;1\n",
        "time\n11/30/2023 11:59:58.5 PM\n12/1/2023 12:00:01 AM\n", "time\n01/12/2023 00:00:01\n30/11/2023 23:59:58.5\n",
        "time\nNov 30, 2023 23:59:58.5\n1 Dec 2023 00:00:01\n",
        "time\n2023-11-30T23:59:58.5+00:00\n2023-12-01T09:00:01+09:00\n",
        "time\n2023年11月30日 23:59:58.5\n2023年12月1日 0:00:01\n", "timestamp_ms\n1701388798500\n1701388801000\n",
        "time\n0\n2,5\n"}) {
    INFO(std::string(table));
    check_near(times_in(table), {0, 2.5});
  }
  check_near(times_in("time\n13/Jan/2024:23:59:00 +0000\n14/Jan/2024:00:01:00 +0000\n"), {0, 120});
  check_near(times_in("time\nSat Jan 13 23:59:00 2024\nSunday, January 14th 2024 at 12:01 am\n"), {0, 120});
  check_near(times_in("time\n13-Jan-24 23:59\n20240114T09:01+9\n"), {0, 120});
  check_near(times_in("time\n2024-01-13 23:59:00.0000000001-0130\n2024-01-14 01:31:00Z\n"), {0, 120});
  check_near(times_in("time\n15:46.7\n15:50.9\n16:01.2\n"), {0, 4.2, 14.5});
  check_near(times_in("time;n\n15:46,7;1\n15:50,9;1\n"), {0, 4.2});
  check_near(times_in("time\n9:15\n9:16\n"), {33'300, 33'360});
  check_near(times_in("time\n１．５\n３\n"), {1.5, 3});
  CHECK_THROWS_WITH_AS(times_in("time\n59:58.0\n00:01.5\n"), doctest::Contains("next hour"), InputError);
  CHECK_THROWS_WITH_AS(times_in("time\n15:46.7\n15:47\n"), doctest::Contains("all in minutes"), InputError);
  CHECK_THROWS_AS(times_in("time\n9:75\n"), InputError);
  check_near(times_in("time\n202401312359\n202402010001\n"), {0, 120});
  check_near(times_in("timestamp_ns\n1705168800000000000\n1705168920000000000\n"), {0, 120});
  check_near(times_in("time\n24/01/13 12:00\n24/01/14 12:00\n", DateOrder::year_first), {0, 86'400});
  CHECK_THROWS_AS(times_in("time\n24/01/13 12:00\n24/01/14 12:00\n"), InputError);
  CHECK_THROWS_AS(times_in("time\n23:59:00\n00:01:00\n"), InputError);
  CHECK_THROWS_AS(times_in("time\n45304.75\n45305.25\n"), InputError);
  check_near(times_in("time_days\n45304.75\n45305.25\n"), {0, 43'200});
  const std::string unclear = "time\n01/02/2024\n02/02/2024\n";
  CHECK_THROWS_AS(times_in(unclear), InputError);
  check_near(times_in(unclear, DateOrder::day_first), {0, 86'400});
  check_near(times_in(unclear, DateOrder::month_first), {0, 31 * 86'400});
  CHECK_THROWS_AS(times_in("time\n2023-02-30\n"), InputError);
  CHECK_THROWS_AS(times_in("time\n1:59:777777777777777777\n"), InputError);
  CHECK_THROWS_AS(times_in("time\n2023-02-20 11:59:00 -\n"), InputError);
  CHECK_THROWS_AS(times_in("time\n2023-02-20 11:59: PM\n"), InputError);
}

TEST_CASE("invocations come from a file, with their input sizes") {
  const std::string file = scratch_file("calls.csv", "time_s,size_mb\n10,5\n0,1.25\n");
  const Result result =
      run(clean, {"workload.requests.count=1", "workload.applications.app.flows.0.size={per_input: 100%}",
                  "workload.invocations={input_column: size, file: " + file + "}"});
  check_near(result.ends(), {2, 15});
}

TEST_CASE("a prediction takes the mean of the sizes that a trace is used for") {
  const std::string file = scratch_file("sizes.csv", "time_s,size_mb\n0,1.25\n10,\n20,5\n30,10\n");
  const auto predicted = [&](const std::string& limit) {
    return run(clean, {"workload.requests.count=1", "workload.applications.app.flows.0.size={per_input: 100%}",
                       "workload.applications.app.flows.0.bandwidth=10 Mbps", "workload.applications.app.input=3.75 MB",
                       "workload.invocations={" + limit + "input_column: size, file: " + file +
                           "}"})["mean_initial_response_time_s"];
  };
  // The task takes 1 s, and the flow has 1.25 MB a second.
  CHECK(predicted("") == near(1 + (1 + 3 + 4 + 8) / 4.0));
  CHECK(predicted("count: 1, ") == near(1 + 1));
  CHECK(predicted("for: 15 s, ") == near(1 + (1 + 3) / 2.0));
}

}  // namespace kumosim::test
