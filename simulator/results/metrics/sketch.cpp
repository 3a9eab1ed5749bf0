#include "results/metrics/sketch.hpp"

namespace kumosim {

Sketch::Bin& Sketch::grow_to(std::size_t key) {
  if (bins_.empty()) first_ = key;
  if (key < first_) {
    bins_.insert(bins_.begin(), first_ - key, Bin{});
    first_ = key;
  }
  bins_.resize(std::max(bins_.size(), key - first_ + 1));
  return bins_[key - first_];
}

void Sketch::merge(const Sketch& other) {
  for (std::size_t i = 0; i < other.bins_.size(); ++i) {
    Bin& bin = bin_at(other.first_ + i);
    bin.count += other.bins_[i].count;
    bin.sum += other.bins_[i].sum;
  }
  max_ = std::max(max_, other.max_);
}

double Sketch::count() const {
  double total = 0;
  for (const Bin& bin : bins_) total += bin.count;
  return total;
}

double Sketch::mean() const {
  double sum = 0;
  for (const Bin& bin : bins_) sum += bin.sum;
  return mean_of(sum, count());
}

double Sketch::quantile(double fraction) const {
  double rank = fraction * count() - 1e-9;
  for (const Bin& bin : bins_) {
    if (bin.count > 0 && (rank -= bin.count) <= 0) return bin.sum / bin.count;
  }
  return undefined;
}

}  // namespace kumosim
