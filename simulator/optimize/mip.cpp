#include "optimize/mip.hpp"

#include <glpk.h>

#include <algorithm>
#include <cmath>
#include <csetjmp>
#include <stdexcept>

#include "core/units.hpp"

namespace kumosim {
namespace {

int bounds_type(double least, double most) {
  if (least == most) return GLP_FX;
  if (least == -infinity) return GLP_UP;
  return most == infinity ? GLP_LO : GLP_DB;
}

/// What GLPK's callback needs during branch and bound.
struct Branching {
  double work;
  double size;
  double bound;
  const double* start;  // counts from 1, as GLPK does
  int iterations;
};

void watch(glp_tree* tree, void* info) {
  // Branching and cutting cost time that the iteration count does not show.
  constexpr int steps_a_call = 2;
  Branching& state = *static_cast<Branching*>(info);
  const int iterations = glp_get_it_cnt(glp_ios_get_prob(tree));
  state.work -= state.size * (iterations - state.iterations + steps_a_call);
  state.iterations = iterations;
  if (glp_ios_reason(tree) == GLP_IHEUR && state.start != nullptr) {
    glp_ios_heur_sol(tree, state.start);
    state.start = nullptr;
  }
  if (state.work > 0) return;
  if (const int best = glp_ios_best_node(tree); best != 0)
    state.bound = std::max(state.bound, glp_ios_node_bound(tree, best));
  glp_ios_terminate(tree);
}

/// Runs a call into GLPK, which would abort the process on an internal error. Returns false after one; every GLPK
/// object is then gone.
template <class Call>
bool guarded(Call call) {
  std::jmp_buf recovery;
  if (setjmp(recovery) != 0) {
    glp_free_env();
    return false;
  }
  glp_error_hook([](void* target) { std::longjmp(*static_cast<std::jmp_buf*>(target), 1); }, &recovery);
  call();
  glp_error_hook(nullptr, nullptr);
  return true;
}

}  // namespace

class Mip::Problem {
public:
  explicit Problem(const Mip& mip) : glp_(glp_create_prob()) {
    glp_term_out(GLP_OFF);
    glp_term_hook([](void*, const char*) { return 1; }, nullptr);
    if (!mip.columns_.empty()) glp_add_cols(glp_, static_cast<int>(mip.columns_.size()));
    if (!mip.rows_.empty()) glp_add_rows(glp_, static_cast<int>(mip.rows_.size()));
    int index = 0;
    for (const Column& column : mip.columns_) {
      glp_set_col_bnds(glp_, ++index, bounds_type(0, column.most), 0, column.most);
      glp_set_obj_coef(glp_, index, column.cost);
      if (column.integer) glp_set_col_kind(glp_, index, GLP_IV);
    }
    std::vector<int> columns;
    std::vector<double> factors;
    index = 0;
    for (const Row& row : mip.rows_) {
      columns.assign(1, 0);
      factors.assign(1, 0);
      for (const Term& term : row.terms) {
        columns.push_back(static_cast<int>(term.column) + 1);
        factors.push_back(term.factor);
      }
      glp_set_row_bnds(glp_, ++index, bounds_type(row.least, row.most), row.least, row.most);
      glp_set_mat_row(glp_, index, static_cast<int>(row.terms.size()), columns.data(), factors.data());
    }
  }
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  ~Problem() {
    if (glp_ != nullptr) glp_delete_prob(glp_);
  }

  [[nodiscard]] glp_prob* get() const { return glp_; }

  template <class Call>
  bool survives(Call call) {
    if (!guarded(call)) glp_ = nullptr;
    return glp_ != nullptr;
  }

  [[nodiscard]] std::vector<double> values(double (*read)(glp_prob*, int)) const {
    std::vector<double> result(static_cast<std::size_t>(glp_get_num_cols(glp_)));
    for (std::size_t column = 0; column < result.size(); ++column)
      result[column] = read(glp_, static_cast<int>(column) + 1);
    return result;
  }

private:
  glp_prob* glp_;
};

void Mip::add_row(Terms terms, double least, double most) {
  std::ranges::sort(terms, {}, &Term::column);
  std::size_t kept = 0;
  for (const Term& term : terms) {
    if (kept > 0 && terms[kept - 1].column == term.column) {
      terms[kept - 1].factor += term.factor;
    } else {
      terms[kept++] = term;
    }
  }
  terms.resize(kept);
  rows_.push_back({std::move(terms), least, most});
}

void Mip::add_choice(Terms terms, double count) {
  first_basis_.emplace_back(rows_.size(), std::ranges::min_element(terms, {}, [&](const Term& term) {
                                            return columns_[term.column].cost;
                                          })->column);
  add_row(std::move(terms), count, count);
}

Mip::Result Mip::relax(double& work) const {
  Problem problem(*this);
  return relax(problem, work);
}

Mip::Result Mip::relax(Problem& problem, double& work) const {
  Result result;
  result.bound = -infinity;
  glp_prob* glp = problem.get();
  for (const auto& [row, column] : first_basis_) {
    glp_set_row_stat(glp, static_cast<int>(row) + 1, GLP_NS);
    glp_set_col_stat(glp, static_cast<int>(column) + 1, GLP_BS);
  }
  // The relaxation gives both the bound and a guide for rounding, so it may overspend.
  constexpr double overspending = 10;
  glp_smcp simplex;
  glp_init_smcp(&simplex);
  simplex.msg_lev = GLP_MSG_OFF;
  simplex.meth = GLP_DUALP;
  simplex.it_lim = static_cast<int>(std::clamp(overspending * work / size(), 0.0, 1e9));
  if (!problem.survives([&] { glp_simplex(glp, &simplex); })) return result;
  work -= size() * (glp_get_it_cnt(glp) + 1);
  if (glp_get_status(glp) == GLP_NOFEAS) result.status = Status::infeasible;
  if (glp_get_dual_stat(glp) != GLP_FEAS || result.status == Status::infeasible) return result;
  result.relaxed = problem.values(glp_get_col_prim);
  result.bound = glp_get_obj_val(glp);
  return result;
}

Mip::Result Mip::solve(double& work, const std::vector<double>& start, Cuts cuts) const {
  Problem problem(*this);
  Result result = relax(problem, work);
  glp_prob* glp = problem.get();
  if (result.relaxed.empty() || glp_get_status(glp) != GLP_OPT) return result;
  bool integral = true;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    integral = integral && (!columns_[i].integer || std::abs(result.relaxed[i] - std::round(result.relaxed[i])) < 1e-9);
  }
  if (integral) return {Status::optimal, result.relaxed, result.relaxed, result.bound};

  if (work <= 0) return result;
  std::vector<double> start_from_one(1);
  start_from_one.insert(start_from_one.end(), start.begin(), start.end());
  Branching state{work, size(), result.bound, start.empty() ? nullptr : start_from_one.data(), glp_get_it_cnt(glp)};
  glp_iocp branching;
  glp_init_iocp(&branching);
  branching.msg_lev = GLP_MSG_OFF;
  // Cuts and pseudo-costs are what proves small models, but on large ones they take seconds that cannot be counted.
  constexpr std::size_t most_columns_for_cuts = 3000;
  constexpr double least_work_for_cuts = 5e6;
  if (columns_.size() <= most_columns_for_cuts && work >= least_work_for_cuts) {
    branching.br_tech = GLP_BR_PCH;
    if (cuts == Cuts::all) branching.gmi_cuts = branching.mir_cuts = branching.cov_cuts = GLP_ON;
  }
  branching.cb_func = watch;
  branching.cb_info = &state;
  const bool survived = problem.survives([&] { glp_intopt(glp, &branching); });
  work = state.work;
  if (!survived) return result;
  const int status = glp_mip_status(glp);
  result.status = status == GLP_OPT ? Status::optimal : status == GLP_NOFEAS ? Status::infeasible : Status::stopped;
  if (status == GLP_OPT || status == GLP_FEAS) result.values = problem.values(glp_mip_col_val);
  result.bound = status == GLP_OPT ? glp_mip_obj_val(glp) : state.bound;
  return result;
}

void Mip::write(const std::filesystem::path& path) const {
  if (glp_write_lp(Problem(*this).get(), nullptr, path.c_str()) != 0)
    throw std::runtime_error("cannot write " + path.string());
}

}  // namespace kumosim
