#include <algorithm>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "packing/least_loaded.hpp"
#include "packing/placement.hpp"

// The packings whose groups are the layout's own: dp replicas of cp ranks.
namespace shardshift::packing {
namespace {

// Load `round · dp + replica` is that replica's micro-batch.
Placement in_rounds(std::vector<int> load_of, int rounds, const Ranks& ranks) {
  Placement placement{.load_of = std::move(load_of), .rounds = rounds};
  placement.loads.reserve(static_cast<std::size_t>(rounds) * (ranks.count / ranks.group));
  for (int round = 0; round < rounds; ++round) {
    for (int rank = 0; rank < ranks.count; rank += ranks.group) {
      placement.loads.push_back(
          {.first_rank = rank, .ranks = ranks.group, .round = round, .wave = round});
    }
  }
  return placement;
}

// Longest first, each goes to the emptiest of at least `rounds` micro-batches, or opens another.
// It gives how many that makes.
int fill_evenly(const DrawnStep& step, std::span<const int> documents, int rounds, Count capacity,
                LeastLoaded& bins, std::vector<int>& round_of) {
  bins.reset(rounds);
  for (const int document : documents) {
    const double length = step.lengths[document];
    if (bins.top().load + length <= static_cast<double>(capacity)) {
      round_of[document] = bins.top().id;
      bins.add_to_top(length);
    } else {
      round_of[document] = bins.size();
      bins.push({length, bins.size()});
    }
  }
  return bins.size();
}

// Numbers a replica's micro-batches from the heaviest, so that where replicas keep in step their
// heavy ones run together.
void heaviest_first(const DrawnStep& step, std::span<const int> documents, int rounds,
                    std::vector<int>& round_of) {
  std::vector<std::pair<double, int>> works(rounds);
  for (int round = 0; round < rounds; ++round) {
    works[round].second = round;
  }
  for (const int document : documents) {
    works[round_of[document]].first -= step.work[document];
  }
  std::ranges::sort(works);
  std::vector<int> renumbered(rounds);
  for (int round = 0; round < rounds; ++round) {
    renumbered[works[round].second] = round;
  }
  for (const int document : documents) {
    round_of[document] = renumbered[round_of[document]];
  }
}

}  // namespace

Placement place_padded(const DrawnStep& step, const Ranks& ranks) {
  std::vector<int> load_of(step.size());
  for (int document = 0; document < step.size(); ++document) {
    load_of[document] = document / ranks.sequences;
  }
  return in_rounds(std::move(load_of), padded_rounds(step.size(), ranks), ranks);
}

// As Megatron's `dp_balanced` scheduler, which despite its name balances nothing: a micro-batch
// closes at the first document that it cannot hold, and the last documents then move out one at a
// time until every replica has as many.
Placement place_packed(const DrawnStep& step, const Ranks& ranks) {
  std::vector<int> load_of(step.size());
  int loads = 0;
  Count room = 0;
  for (int document = 0; document < step.size(); ++document) {
    if (step.lengths[document] > room) {
      ++loads;
      room = ranks.tokens;
    }
    room -= step.lengths[document];
    load_of[document] = loads - 1;
  }
  const int replicas = ranks.count / ranks.group;
  const int rounds = round_up((loads + replicas - 1) / replicas, ranks.round_unit);
  for (int document = step.size() - 1; document > 0 && loads < rounds * replicas; --document) {
    if (load_of[document] == load_of[document - 1]) {
      load_of[document] = loads++;
    }
  }
  return in_rounds(std::move(load_of), rounds, ranks);
}

// Longest first, each document goes to the replica with the least work (Graham's LPT rule). Each
// replica then spreads its tokens over as many micro-batches as the fullest needs.
Placement place_balanced(const DrawnStep& step, const Ranks& ranks) {
  const int replicas = ranks.count / ranks.group;
  LeastLoaded heap;
  heap.reset(replicas);
  std::vector<int> replica_of(step.size());
  std::vector<int> starts(replicas + 1);
  std::vector<Count> tokens(replicas);
  for (const int document : step.longest_first) {
    const int replica = replica_of[document] = heap.top().id;
    ++starts[replica];
    tokens[replica] += step.lengths[document];
    heap.add_to_top(step.work[document]);
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<int> by_replica(step.size());
  for (int rank = step.size() - 1; rank >= 0; --rank) {
    const int document = step.longest_first[rank];
    by_replica[--starts[replica_of[document]]] = document;
  }
  const auto documents_of = [&](int replica) {
    return std::span(by_replica).subspan(starts[replica], starts[replica + 1] - starts[replica]);
  };

  int rounds = round_up(static_cast<int>((std::ranges::max(tokens) - 1) / ranks.tokens + 1),
                        ranks.round_unit);
  std::vector<int> round_of(step.size());
  int last_raised = 0;
  for (int replica = 0; replica < replicas; ++replica) {
    const int needed =
        fill_evenly(step, documents_of(replica), rounds, ranks.tokens, heap, round_of);
    if (needed > rounds) {
      rounds = round_up(needed, ranks.round_unit);
      last_raised = replica + 1;
    }
  }
  for (int replica = 0; replica < last_raised; ++replica) {
    rounds =
        round_up(fill_evenly(step, documents_of(replica), rounds, ranks.tokens, heap, round_of),
                 ranks.round_unit);
  }
  for (int replica = 0; replica < replicas; ++replica) {
    heaviest_first(step, documents_of(replica), rounds, round_of);
  }
  for (int document = 0; document < step.size(); ++document) {
    round_of[document] = round_of[document] * replicas + replica_of[document];
  }
  return in_rounds(std::move(round_of), rounds, ranks);
}

}  // namespace shardshift::packing
