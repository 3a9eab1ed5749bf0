#include "policy/queueing/waiting_line.hpp"

namespace kumosim {
namespace {

constexpr std::size_t longest_block = 128;

}  // namespace

bool WaitingLine::comes_before(const Waiting& one, const Waiting& other) const {
  const auto key = [&](const Waiting& job) {
    return std::tuple(job.precedence, rank_of_user(job), job.rank, std::size_t{job.id});
  };
  return key(one) < key(other);
}

void WaitingLine::note_if_easiest(const Block& block, const Waiting& job) {
  const auto is_easier = [&](const Easiest& easy) {
    return easy.least_stay <= job.least_stay && easy.needs.is_easier_than(*job.needs);
  };
  if (std::ranges::any_of(block.easiest, is_easier)) return;
  std::erase_if(block.easiest, [&](const Easiest& easy) {
    return job.least_stay <= easy.least_stay && job.needs->is_easier_than(easy.needs);
  });
  block.easiest.push_back({*job.needs, job.least_stay});
}

void WaitingLine::find_easiest(const Block& block) {
  block.easiest.clear();
  block.has_lost = false;
  for (const Entry& entry : block.entries) {
    if (!entry.is_gone) note_if_easiest(block, entry.job);
  }
}

/// Its easiest members are found only when a visit would gain by that.
WaitingLine::Block WaitingLine::block_of(std::span<const Entry> entries) {
  return {{entries.begin(), entries.end()}, entries.size(), {{{}, 0}}, true};
}

std::vector<WaitingLine::Block>::iterator WaitingLine::block_for(const Waiting& job) {
  const auto ends_before = [&](const Block& block) { return comes_before(block.entries.back().job, job); };
  return std::partition_point(blocks_.begin(), blocks_.end() - 1, ends_before);
}

bool WaitingLine::insert(const Waiting& job) {
  tidy();
  ++size_;
  if (blocks_.empty()) blocks_.emplace_back();
  const auto block = block_for(job);
  std::vector<Entry>& entries = block->entries;
  const auto place =
      std::ranges::partition_point(entries, [&](const Entry& entry) { return comes_before(entry.job, job); });
  const bool is_last = place == entries.end();
  entries.insert(place, {job});
  ++block->size;
  note_if_easiest(*block, job);
  if (entries.size() <= longest_block) return is_last;
  Block second = block_of(std::span(entries).subspan(longest_block / 2));
  entries.resize(longest_block / 2);
  block->size = entries.size();
  block->has_lost = true;
  blocks_.insert(block + 1, std::move(second));
  return is_last;
}

void WaitingLine::remove(const Waiting& job) {
  const auto block = block_for(job);
  const auto is_before_it = [&](const Entry& entry) { return comes_before(entry.job, job); };
  std::ranges::partition_point(block->entries, is_before_it)->is_gone = true;
  if (block->size == block->entries.size()) untidy_.push_back(static_cast<std::size_t>(block - blocks_.begin()));
  --block->size;
  block->has_lost = true;
  --size_;
}

void WaitingLine::tidy() {
  std::ranges::sort(untidy_, std::greater());
  for (const std::size_t number : untidy_) {
    Block& block = blocks_[number];
    std::erase_if(block.entries, [](const Entry& entry) { return entry.is_gone; });
    const auto next = blocks_.begin() + static_cast<std::ptrdiff_t>(number) + 1;
    if (block.entries.empty()) {
      blocks_.erase(next - 1);
    } else if (next != blocks_.end() && block.size + next->size <= longest_block / 2) {
      block.entries.insert(block.entries.end(), next->entries.begin(), next->entries.end());
      block.easiest.insert(block.easiest.end(), next->easiest.begin(), next->easiest.end());
      block.size = block.entries.size();
      blocks_.erase(next);
    }
  }
  untidy_.clear();
}

bool WaitingLine::rank_users(std::vector<double> ranks) {
  tidy();
  user_ranks_ = std::move(ranks);
  const Waiting* last = nullptr;
  bool is_in_order = true;
  visit(0, [&](const Waiting& job) {
    is_in_order = last == nullptr || comes_before(*last, job);
    last = &job;
    return is_in_order;
  });
  if (is_in_order) return false;
  std::vector<Entry> all;
  for (const Block& block : blocks_) all.insert(all.end(), block.entries.begin(), block.entries.end());
  std::ranges::stable_sort(all, [&](const Entry& one, const Entry& other) { return comes_before(one.job, other.job); });
  blocks_.clear();
  for (std::span<const Entry> rest = all; !rest.empty(); rest = rest.subspan(blocks_.back().size))
    blocks_.push_back(block_of(rest.first(std::min(rest.size(), longest_block / 2))));
  return true;
}

}  // namespace kumosim
