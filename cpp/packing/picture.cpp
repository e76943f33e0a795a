#include "packing/picture.hpp"

#include <algorithm>
#include <utility>

namespace shardshift::packing {
namespace {

// One or more micro-batches of a group, which are drawn as one.
struct JoinedLoads {
  int rows = 0;
  TimedLoad load;
  std::vector<int> documents;
};

class Painter {
 public:
  Painter(const DrawnStep& step, int ranks, Seconds scale)
      : step_(&step), ranks_(ranks), scale_(scale), open_(picture_rows(ranks)) {}

  void add(const TimedLoad& load, const std::vector<int>& documents) {
    const int row = first_row_from(load.first_rank);
    const int rows = first_row_from(load.first_rank + load.ranks) - row;
    if (rows == 0 || documents.empty() || load.start >= scale_) {
      return;
    }
    JoinedLoads& open = open_[row];
    const bool joins = open.rows > 0 && open.load.first_rank == load.first_rank &&
                       open.load.ranks == load.ranks && open.load.busy() < 2 * narrowest(rows) &&
                       load.busy() < 2 * narrowest(rows);
    if (joins) {
      open.load.work += load.work;
      open.load.padding += load.padding;
      open.load.traffic += load.traffic;
      open.documents.insert(open.documents.end(), documents.begin(), documents.end());
      return;
    }
    for (int above = 0; above < row + rows; ++above) {
      if (above + open_[above].rows > row) {
        close(above);
      }
    }
    open = {rows, load, documents};
  }

  std::vector<PictureBlock> finish(const StepTimeline& timeline) {
    for (int row = 0; row < std::ssize(open_); ++row) {
      close(row);
    }
    paint({.kind = BlockKind::update,
           .start = timeline.passes,
           .end = timeline.total(),
           .rows = picture_rows(ranks_),
           .ranks = ranks_});
    return std::move(blocks_);
  }

 private:
  // Row r shows rank ⌊r · ranks / rows⌋.
  [[nodiscard]] int first_row_from(int rank) const {
    return static_cast<int>((Count{rank} * picture_rows(ranks_) + ranks_ - 1) / ranks_);
  }

  // A taller block may be narrower, since there are fewer of them.
  [[nodiscard]] Seconds narrowest(int rows) const {
    constexpr double blocks = 1200;
    constexpr double columns = 200;
    return scale_ / std::min(columns, blocks * rows / picture_rows(ranks_));
  }

  void paint(PictureBlock block) {
    block.end = std::min(block.end, scale_);
    if (block.end - block.start > scale_ * 1e-9) {
      blocks_.push_back(block);
    }
  }

  void close(int row) {
    const JoinedLoads joined = std::exchange(open_[row], {});
    if (joined.rows == 0) {
      return;
    }
    double work = 0;
    for (const int document : joined.documents) {
      work += step_->work[document];
    }
    PictureBlock block;
    const auto begin_at = [&](Seconds start) {
      block = {.start = start,
               .end = start,
               .row = row,
               .rows = joined.rows,
               .ranks = joined.load.ranks};
    };
    begin_at(joined.load.start);
    for (const int document : joined.documents) {
      const Seconds width = step_->work[document] / work * joined.load.work;
      // Wide documents come first, so only narrow ones are ever joined.
      if (block.documents == 1 && block.end - block.start >= narrowest(joined.rows)) {
        paint(block);
        begin_at(block.end);
      }
      block.end += width;
      block.documents += 1;
      block.tokens += step_->lengths[document];
      block.longest = std::max(block.longest, step_->lengths[document]);
    }
    for (const auto& [kind, width] : {std::pair{BlockKind::padding, joined.load.padding},
                                      std::pair{BlockKind::traffic, joined.load.traffic}}) {
      paint(block);
      begin_at(block.end);
      block.kind = kind;
      block.end += width;
    }
    paint(block);
  }

  const DrawnStep* step_;
  int ranks_;
  Seconds scale_;
  std::vector<JoinedLoads> open_;  // by its first row
  std::vector<PictureBlock> blocks_;
};

}  // namespace

std::vector<PictureBlock> blocks_of(const StepTimeline& timeline, const DrawnStep& step,
                                    const Placement& placement, Seconds scale) {
  std::vector<std::vector<int>> documents(timeline.loads.size());
  for (const int document : step.longest_first) {
    documents[placement.load_of[document]].push_back(document);
  }
  Painter painter(step, timeline.ranks, scale);
  for (std::size_t load = 0; load < documents.size(); ++load) {
    painter.add(timeline.loads[load], documents[load]);
  }
  return painter.finish(timeline);
}

Seconds round_scale(Seconds longest) {
  for (double microseconds = 1;; microseconds *= 10) {
    for (const double step : {1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0}) {
      if (const Seconds scale{step * microseconds / 1e6}; !(scale < longest)) {
        return scale;
      }
    }
  }
}

}  // namespace shardshift::packing
