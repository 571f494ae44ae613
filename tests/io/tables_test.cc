// Several tables in one file, and tables of trips.
#include <apsp/read_demand.h>
#include <fmt/core.h>

#include "graph_text.h"
#include "io/output/table_file.h"
#include "support/output_folder.h"

namespace apsp {
namespace {

Graph three_zones(std::vector<std::string> names = {"1", "2", "3", "9"}) {
  return Graph::from_edges(4, {}, {.labels = Labels::named(std::move(names)), .zones = {0, 1, 2}});
}

/// Such as "1 2 | 2 3 | 5 0 0 1.5", or the InputError's message from the file's name on.
std::string demand_at(const std::filesystem::path& path, const Graph& graph,
                      const DemandOptions& options = {}) {
  try {
    const Demand demand = read_demand(path, graph, options);
    std::string text;
    for (const auto* list : {&demand.origins, &demand.destinations}) {
      for (const Vertex v : *list) text += graph.labels()[v] + ' ';
      text += "| ";
    }
    for (std::size_t i = 0; i < demand.origins.size(); ++i) {
      for (std::size_t j = 0; j < demand.destinations.size(); ++j) {
        text += fmt::format("{} ", demand.trips.row<double>(i)[j]);
      }
    }
    text.pop_back();
    return text;
  } catch (const InputError& error) {
    const std::string message = error.what();
    return message.substr(message.find(path.filename().string()));
  }
}

std::string demand_in(std::string_view bytes, const DemandOptions& options = {},
                      const Graph& graph = three_zones()) {
  return demand_at(test::TextFile("od", bytes).path(), graph, options);
}

TEST(Demand, IsTheSameInEveryForm) {
  for (const char* text : {
           "from,to,trips\n1,2,2\n2,3,1.5\n1,2,3\n",
           "1 2 5\n2 3 1.5\n",
           "orig_taz,dest_taz,total\r\n2,3,1.5\r\n1.0,2,5\r\n",
           "Morning peak\n\ntrips;to;from\n5;2;1\n1,5;3;2\n",
           "d_zone_id,o_zone_id,volume\n2,1,5\n3,2,1.5\n",
           ",here,there,cars\n0,1,2,5\n1,2,3,1.5\n",
           ",2,3\n1,5,0\n2,,1.5\n",
           "Morning peak\nzone;3;2\n2;1,5;-\n1;0;5\n",
           "\"2\" \"3\"\n\"1\" 5 0\n\"2\" 0 1.5\n",
           ("<NUMBER OF ZONES> 3\n<TOTAL OD FLOW> 6.5\n<END OF METADATA>\n~ a remark\n\n"
            "Origin \t1\n 2 : 5.0;  3 : 0.0;\nOrigin 2\n3:1.5\n"),
       }) {
    EXPECT_EQ(demand_in(text), "1 2 | 2 3 | 5 0 0 1.5") << text;
  }
  EXPECT_EQ(demand_in("from,to,cars,vans\n1,2,5,7\n", {.table = "vans"}), "1 | 2 | 7");
  EXPECT_EQ(
      demand_in("\xe9,u,4\nu,v,1\n", {.encoding = "latin1"}, three_zones({"é", "u", "v", "w"})),
      "é u | u v | 4 0 0 1");
}

TEST(Demand, FaultsNameTheirLine) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"from,to,trips\n1,2,5\n1,7,2\n", "od:3: no vertex is labelled '7'"},
           {"7,2,5\n1,2,2\n", "od:1: no vertex is labelled '7'"},
           {"from,to,trips\n1,2,-5\n", "od:2: the count of trips '-5' is negative"},
           {"from,to,trips\n1,2,nan\n", "od:2: the count of trips 'nan' is not a number"},
           {"from,to,trips\n1,2,inf\n", "od:2: the count of trips 'inf' is not finite"},
           {"from,to,trips\n1,2,\n", "od:2: the count of trips is missing"},
           {"from,to,trips\n1,2,1,5\n", "od:2: the row has 4 cells"},
           {"from,to,cars,vans\n1,2,5,7\n", "od:1: several columns could hold the trips"},
           {"from,to,trips\n", "lists no trips"},
           {"1,2,1e308\n1,2,1e308\n", "more than a number can hold"},
           {",1,2,7\n1,0,1,2\n", "od:1: no vertex is labelled '7'"},
           {",1,2\n1,0,1\n1,2,0\n", "od:3: '1' has a row already"},
           {",1,2\n1,0,1\n2,-1,0\n", "od:3: the count of trips '-1' is negative"},
           {"<TOTAL OD FLOW> 6\nOrigin 1\n2 : 5;\n", "add up to 5, but <TOTAL OD FLOW> is 6"},
           {"<NUMBER OF ZONES> 3\nOrigin 1\n2 : -5;\n", "od:3: '-5' is no count of trips"},
           {"<NUMBER OF ZONES> 3\nOrigin 1\n\n4 : 5;\n", "od:4: no vertex is labelled '4'"},
           {"<NUMBER OF ZONES> 3\n<NUMBER OF LINKS> 3\n", "od:2: this is a network"},
       }) {
    EXPECT_TRUE(test::has(demand_in(text), message)) << text;
  }
}

class SeveralTables : public test::OutputFolder {
 protected:
  /// From the vertices 2, 0 and 1 to 1 and 3, in blocks of two rows. The last pair has no path.
  std::filesystem::path write(const std::string& name, io::TableStyle style = {},
                              const std::string& second = "toll") const {
    const Description shape{.graph = graph, .rows = {2, 0, 1}, .columns = {1, 3}};
    const auto fill = [](std::size_t first, std::span<const DenseMatrix> blocks) {
      for (std::size_t k = 0; k < 2 * blocks[0].rows(); ++k) {
        const auto pair = static_cast<std::int32_t>(2 * first + k);
        blocks[0].row<std::int32_t>(0)[k] = pair < 5 ? pair : kNoPath<std::int32_t>;
        blocks[1].row<double>(0)[k] = pair / 4.0;
      }
    };
    io::OutputFile file(folder / name);
    style.format = io::table_format_of(name);
    io::write_tables(
        {shape, {{"distance", ValueType::kI32}, {second, ValueType::kF64}}, 2, fill, {}}, file,
        style);
    file.commit();
    return file.path();
  }

  Graph graph = three_zones({"a", "=b", "é€𝄞", "d,e"});
};

TEST_F(SeveralTables, AreColumnsOfTheLongForm) {
  const std::string reachable =
      "from,to,distance,toll\né€𝄞,'=b,0,0\né€𝄞,\"d,e\",1,0.25\na,'=b,2,0.5\na,\"d,e\",3,0.75\n"
      "'=b,'=b,4,1\n";
  EXPECT_EQ(contents(write("x.csv", {.long_form = true})), reachable + "'=b,\"d,e\",,1.25\n");
  EXPECT_EQ(contents(write("x.csv", {.long_form = true, .reachable_only = true})), reachable);
}

TEST_F(SeveralTables, ComeBackFromArraysWithTheirLabels) {
  for (const char* name : {"x.omx", "x.npz"}) {
    const std::filesystem::path file = write(name);
    EXPECT_EQ(demand_at(file, graph, {.table = "toll"}),
              "é€𝄞 a =b | =b d,e | 0 0.25 0.5 0.75 1 1.25");
    EXPECT_TRUE(test::has(demand_at(file, graph), "pass --demand-table with 'distance' or 'toll'"));
    EXPECT_TRUE(test::has(demand_at(file, graph, {.table = "distance"}), "'=b' to 'd,e' is inf"));
    EXPECT_TRUE(test::has(demand_at(file, three_zones(), {.table = "toll"}), "no vertex is"));
    put(path, contents(file).substr(0, 700));
    EXPECT_TRUE(test::has(demand_at(path, graph), "get the whole file"));
  }
}

TEST_F(SeveralTables, LeaveNothingWhereTheyCannotBeHeld) {
  EXPECT_THROW(write("x.csv"), InputError);
  EXPECT_THROW(write("x.bin"), InputError);
  EXPECT_THROW(write("x.omx", {}, "distance"), InputError);
  EXPECT_THROW(write("x.omx", {}, "km/h"), InputError);
  EXPECT_THROW(write("x.npz", {}, "rows"), InputError);
  EXPECT_EQ(files(), 0);
}

}  // namespace
}  // namespace apsp
