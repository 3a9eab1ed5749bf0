#include "study/figures.hpp"

#include <set>

#include "results/pictures/page.hpp"
#include "study/run.hpp"
#include "study/sweep_folder.hpp"
#include "study/sweep_tables.hpp"

namespace kumosim {

namespace {

std::set<fs::path> figure_files(const fs::path& source) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(source)) {
    if (entry.path().extension() == ".yaml") files.insert(entry.path());
  }
  return files;
}

}  // namespace

std::vector<std::string> figure_names(const fs::path& source) {
  std::vector<std::string> names{"index.html"};
  for (const fs::path& file : figure_files(source)) {
    const DocumentPtr document = compose(file);
    const bool is_sweep = kind_of(*document) == FileKind::sweep;
    for (const std::string& name : is_sweep ? sweep_result_names(SweepPlan(load_sweep(*document), false))
                                            : result_names(load_scenario(document, false)))
      names.push_back(file.stem() / name);
  }
  return names;
}

std::size_t make_figures(const fs::path& source, const fs::path& folder, const SweepOptions& options) {
  Page page("kumosim: the papers' figures");
  page.paragraph(
      "Every number comes from a run. Black diamonds are published values. Each note says whether ours is a "
      "prediction, or was calibrated to the published value and so proves nothing.");
  std::size_t count = 0;
  for (const fs::path& file : figure_files(source)) {
    const DocumentPtr document = compose(file);
    const fs::path own = folder / file.stem();
    const auto add = [&](const OutputSettings& output, const std::vector<Picture>& pictures, const std::string& table) {
      page.heading(output.title);
      page.paragraph(output.description);
      page.pictures(pictures);
      page.link("The numbers: " + (file.stem() / table).string(), file.stem() / table);
      count += pictures.size();
    };
    if (kind_of(*document) == FileKind::sweep) {
      SweepPlan plan(load_sweep(*document), false);
      const SweepResult result = run_sweep(plan, own, options);
      if (!result.failures.empty()) throw std::runtime_error(file.string() + ": " + result.failures[0]);
      fs::remove_all(SweepFolder::journal_in(own));
      add(plan.spec().output, result.pictures, "means.csv");
    } else {
      LoadedScenario loaded = load_scenario(document, false);
      fs::create_directory(own);
      add(loaded.output, run_into(loaded, own, options.shows_progress).pictures, "summary.json");
    }
  }
  page.write(folder / "index.html");
  return count;
}

}  // namespace kumosim
