#include "io/lengths/corpus_lengths.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <utility>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "domain/limits.hpp"

namespace shardshift {
namespace {

constexpr std::size_t max_listed_lengths = 1000;
constexpr std::size_t max_kept_bins = 400;
constexpr double documents_for_shares = 1e6;

int within_longest_sequence(int tokens) { return std::min(tokens, limits::seq); }

// Lengths that agree in their first five bits share a bin. That makes 16 bins to a doubling, none
// wider than 1/16 of its lengths, and 336 up to the longest sequence.
int narrow_bin_of(int tokens) {
  constexpr int kept_bits = 5;
  const int dropped = std::max(0, std::bit_width(static_cast<unsigned>(tokens)) - kept_bits);
  return tokens >> dropped << dropped;
}

// Joins each bin to the one before it, where `together` says so.
template <typename Together>
std::vector<LengthBin> joined_bins(const std::vector<LengthBin>& bins, Together together) {
  std::vector<LengthBin> kept;
  for (const LengthBin& bin : bins) {
    if (kept.empty() || !together(kept.back(), bin)) {
      kept.push_back(bin);
    } else {
      kept.back().to = bin.to;
      kept.back().count += bin.count;
    }
  }
  return kept;
}

// Bins such as 0 to 512 and 512 to 1,024 share an edge, which goes to the lower.
void part_shared_edges(std::vector<LengthBin>& bins, const std::string& field) {
  for (std::size_t at = 1; at < bins.size(); ++at) {
    const LengthBin& below = bins[at - 1];
    LengthBin& bin = bins[at];
    if (bin.from < below.to) {
      throw InputError(field, fill("has bins that overlap: {} to {}, and {} to {}",
                                   {grouped(below.from), grouped(below.to), grouped(bin.from),
                                    grouped(bin.to)}));
    }
    bin.from = std::min(std::max(bin.from, below.to + 1), bin.to);
  }
}

double documents_in(const std::vector<LengthBin>& bins) {
  double all = 0;
  for (const LengthBin& bin : bins) {
    all += bin.count;
  }
  return all;
}

// Documents lie evenly within a bin.
Count median_of_bins(const std::vector<LengthBin>& bins) {
  double below = documents_in(bins) / 2;
  for (const LengthBin& bin : bins) {
    if (below <= bin.count) {
      return std::llround(bin.from + (bin.to - bin.from) * below / bin.count);
    }
    below -= bin.count;
  }
  return bins.back().to;
}

}  // namespace

void CorpusLengths::add_length(const Field& length) {
  add_length(length ? length.integer(0, max_imported_length) : 0);
}

void CorpusLengths::add_length(int tokens) {
  if (tokens == 0) {
    ++empty_;
  } else {
    lengths_.push_back(within_longest_sequence(tokens));
  }
}

void CorpusLengths::add_bin(LengthBin bin) {
  if (bin.to == 0) {
    empty_ += in_shares_ ? 0 : std::llround(bin.count);
  } else if (bin.count > 0) {
    bins_.push_back(
        {within_longest_sequence(bin.from), within_longest_sequence(bin.to), bin.count});
  }
}

ImportedLengths CorpusLengths::listed() const {
  std::vector<int> sorted = lengths_;
  std::ranges::sort(sorted);
  return {Json::object({{"lengths", lengths_}}),
          fill("Read the {} of {}: the median is {} tokens, and the longest {}.",
               {sorted.size() == 1 ? "length" : "lengths",
                counted(static_cast<Count>(sorted.size()), "document"),
                grouped(sorted[(sorted.size() - 1) / 2]), grouped(sorted.back())})};
}

ImportedLengths CorpusLengths::binned(const std::string& field) {
  const bool came_in_bins = lengths_.empty();
  for (const int length : lengths_) {
    bins_.push_back({length, length, 1});
  }
  std::ranges::sort(bins_, {}, [](const LengthBin& bin) { return std::pair(bin.from, bin.to); });
  const auto same = [](const LengthBin& a, const LengthBin& b) {
    return a.from == b.from && a.to == b.to;
  };
  std::vector<LengthBin> bins = joined_bins(bins_, same);
  if (came_in_bins && bins.size() < bins_.size()) {
    warn("Rows with the same lengths were added together.");
  }
  part_shared_edges(bins, field);
  bins = joined_bins(bins, [](const LengthBin& a, const LengthBin& b) { return a.to == b.from; });

  const double all = documents_in(bins);
  const Count median = median_of_bins(bins);
  const bool is_exact =
      std::ranges::all_of(bins, [](const LengthBin& bin) { return bin.from == bin.to; });
  const bool in_shares = in_shares_ || std::ranges::any_of(bins, [](const LengthBin& bin) {
                           return bin.count != std::floor(bin.count);
                         });
  std::string summary =
      fill("Read the lengths of {}: the median is {}{} tokens, and the longest {}{}.",
           {in_shares ? "documents, by their shares" : counted(std::llround(all), "document"),
            is_exact ? "" : "about ", grouped(median), is_exact ? "" : "up to ",
            grouped(bins.back().to)});
  if (bins.size() > max_kept_bins) {
    bins = joined_bins(bins, [](const LengthBin& a, const LengthBin& b) {
      return narrow_bin_of(a.from) == narrow_bin_of(b.from);
    });
    summary += fill(" They are kept as counts in {}, up to 16 for each doubling of length.",
                    {counted(static_cast<Count>(bins.size()), "bin")});
  }
  const double scale = in_shares ? documents_for_shares / all : 1;
  const auto row_of = [scale](const LengthBin& bin) {
    const Count documents = std::max<Count>(1, std::llround(bin.count * scale));
    return Json(std::vector<Count>{bin.from, bin.to, documents});
  };
  return {Json::object({{"histogram", Json::array(bins, row_of)}}), std::move(summary)};
}

ImportedLengths CorpusLengths::summarised(const std::string& field) && {
  if (lengths_.empty() && bins_.empty()) {
    throw InputError(field, "holds no document with a length above 0");
  }
  ImportedLengths imported =
      bins_.empty() && lengths_.size() <= max_listed_lengths ? listed() : binned(field);
  if (empty_ > 0) {
    warn(fill("{} with no length, or a length of 0, {} left out.",
              {counted(empty_, "document"), empty_ == 1 ? "was" : "were"}));
  }
  imported.warnings = std::move(warnings_);
  return imported;
}

}  // namespace shardshift
