#include "search/layout_space.hpp"

#include <array>
#include <numeric>
#include <set>
#include <utility>

#include "base/divisors.hpp"
#include "base/text.hpp"
#include "search/plain.hpp"

namespace shardshift {
namespace {

constexpr std::array every_zero_stage{0, 1, 2, 3};
// Hybrid sharding is offered over 1, 4, 16, … nodes.
constexpr int shard_group_growth = 4;

std::vector<int> offered_values(const AxisRow& row) {
  std::vector<int> values(row.offered.begin(), row.offered.end());
  for (int value = row.values.min; row.offered.empty() && value <= row.values.max; ++value) {
    values.push_back(value);
  }
  return values;
}

std::vector<int> sorted_once(std::span<const int> values) {
  const std::set<int> distinct(values.begin(), values.end());
  return {distinct.begin(), distinct.end()};
}

int common_expert_count(const ModelShape& model) {
  int common = 0;
  for (const LayerGroup& group : model.groups) {
    common = std::gcd(common, group.mlp.experts);
  }
  return std::max(common, 1);
}

double batch_tolerance_of(const CostModel& model, const AxisLimits& limits) {
  const double own = model.capabilities().real_job ? model.job()->training.batch_tolerance : 0;
  return limits.plain ? std::min(own, plain_batch_tolerance) : own;
}

}  // namespace

void LayoutVisitor::visit_all(const Layout& layout, const Variants& variants) {
  for (const StageChoice& stages : variants.stages) {
    const Layout staged = stages.applied_to(layout);
    if (enter(staged, Depth::stages)) {
      for (const ZeroChoice& zero : variants.zero) {
        visit(zero.applied_to(staged));
      }
    }
  }
}

LayoutSpace::LayoutSpace(const CostModel& model, const Workload& workload, const AxisLimits& limits)
    : capabilities_(model.capabilities()),
      job_(model.job()),
      limits_(&limits),
      gpus_(workload.gpus),
      full_gpus_(capabilities_.idles_gpus ? launchable_gpus(gpus_, model.gpus_per_node()) : gpus_),
      batches_(workload, batch_tolerance_of(model, limits)) {
  if (capabilities_.real_job) {
    rules_.emplace(*job_, workload.seq);
    stage_options_.emplace(model, limits);
    expert_divisors_ = divisors(common_expert_count(job_->model));
    for (const AxisRow& row : axis_table) {
      // Unless it is listed, `outline` settles sequence parallelism.
      const std::vector<int>& listed = limits[row.axis];
      if (row.is_option() && (row.axis != Axis::sequence_parallel || !listed.empty())) {
        options_.push_back({&row, listed.empty() ? offered_values(row) : listed});
        // The model costs DeepEP and HybridEP alike, so it offers the second only in the first's
        // place.
        if (row.axis == Axis::dispatcher && listed.empty() &&
            rules_->has_dispatcher(Dispatcher::deepep)) {
          std::erase(options_.back().values, std::to_underlying(Dispatcher::hybridep));
        }
      }
    }
    list_recomputes();
    micro_batches_ = sorted_once(values(Axis::micro_batch, offered_micro_batches));
  }
}

// Rules that depend on other axes are left to the walk.
void LayoutSpace::list_recomputes() {
  const auto tried = [&](Axis axis) {
    return sorted_once(std::ranges::find(options_, &axis_row(axis), &Option::row)->values);
  };
  const bool may_overlap = rules_of(job_->training.framework).expert_overlap &&
                           job_->model.has_experts() && limits_->allows(Axis::ep_overlap, 1);
  const std::vector<int> modules_tried = tried(Axis::recompute_modules);
  for (const int recompute : tried(Axis::recompute)) {
    Layout layout{.ep = 2, .recompute = static_cast<Recompute>(recompute), .ep_overlap = true};
    const bool selective = layout.recompute == Recompute::selective;
    for (const int modules : selective ? modules_tried : std::vector{0}) {
      layout.recompute_modules = static_cast<std::uint8_t>(modules);
      if (rules_->check_recompute(layout) == Rejection::none) {
        recomputes_.push_back(
            {layout.recompute, modules,
             may_overlap && rules_->check_expert_options(layout) == Rejection::none});
      }
    }
  }
}

std::vector<Degrees> LayoutSpace::full_degrees() const {
  if (!limits_->allows(Axis::idle_gpus, spare_gpus())) {
    return {};
  }
  std::vector<Degrees> all = factorisations(full_gpus_, *limits_, capabilities_.all_axes);
  if (limits_->plain && rules_) {
    std::erase_if(all,
                  [&](const Degrees& degrees) { return !has_round_degrees(degrees, job_->model); });
  }
  return all;
}

std::vector<Degrees> LayoutSpace::idle_degrees() const {
  const std::optional<IdleDegrees> all = idle();
  return all ? all->offered() : std::vector<Degrees>{};
}

std::optional<IdleDegrees> LayoutSpace::idle() const {
  return rules_ && !limits_->plain
             ? std::optional(IdleDegrees(*job_, gpus_, *limits_, *rules_, batches_))
             : std::nullopt;
}

Rejection LayoutSpace::check(const Degrees& degrees) const {
  if (!rules_) {
    return Rejection::none;
  }
  for (const Rejection rejection :
       {rules_->check_tp(degrees.tp), rules_->check_pp(degrees.pp), rules_->check_cp(degrees.cp)}) {
    if (rejection != Rejection::none) {
      return rejection;
    }
  }
  if ((*limits_)[Axis::global_batch].empty() && batches_.nearest(degrees.dp) == 0) {
    return Rejection::batch;
  }
  return rules_->check_degrees(degrees.layout(gpus_));
}

std::string LayoutSpace::describe(Rejection rejection, const Layout& layout) const {
  if (rejection == Rejection::batch && (*limits_)[Axis::global_batch].empty()) {
    const Count unit =
        Count{layout.dp} * layout.micro_batch * micro_batch_round(layout.schedule(), layout.pp);
    const std::string sequences =
        rounded(batches_.target()) + (batches_.target() == 1 ? " sequence" : " sequences");
    if (unit > batches_.most()) {
      return fill("a step holds only {}, and dp · micro-batch{} needs {}",
                  {sequences, layout.interleaves() ? " · pp" : "", grouped(unit)});
    }
    if (limits_->plain) {
      return fill("a plain layout keeps the batch of {}, which is no multiple of {}",
                  {sequences, grouped(unit)});
    }
    return fill("no batch within {} of {} is a multiple of dp · micro-batch{} = {}",
                {percent(job_->training.batch_tolerance), sequences,
                 layout.interleaves() ? " · pp" : "", grouped(unit)});
  }
  return rules_ ? rules_->describe(rejection, layout) : "";
}

std::span<const int> LayoutSpace::values(Axis axis, std::span<const int> offered) const {
  const std::vector<int>& listed = (*limits_)[axis];
  return listed.empty() ? offered : listed;
}

bool LayoutSpace::accepts(Rejection rejection, Depth depth) {
  if (rejection != Rejection::none && tells_rejections_) {
    visitor_->reject(layout_, rejection, depth);
  }
  return rejection == Rejection::none;
}

bool LayoutSpace::is_bounded() const {
  const AxisLimits& limits = *limits_;
  return limits[Axis::global_batch].empty() && limits[Axis::sequence_parallel].size() < 2;
}

Layout LayoutSpace::outline(const Degrees& degrees) const {
  Layout layout = degrees.layout(gpus_);
  // Sequence parallelism moves the same bytes and saves memory, so it is on wherever it can be.
  const std::vector<int>& stated = (*limits_)[Axis::sequence_parallel];
  layout.sequence_parallel = stated.empty()
                                 ? capabilities_.all_axes && layout.tp > 1 &&
                                       rules_of(job_->training.framework).sequence_parallel
                                 : stated.front() == 1;
  return layout;
}

double LayoutSpace::tokens_per_s_bound(Scorer& scorer, const Layout& layout, Depth depth,
                                       double floor_tokens_per_s) const {
  if (!rules_) {
    return scorer.tokens_per_s_bound(layout, depth);
  }
  BoundHints hints = hints_for(layout, floor_tokens_per_s);
  const double whole = scorer.hinted_bound(layout, depth, hints);
  if (depth > Depth::degrees || whole < floor_tokens_per_s) {
    return whole;
  }
  double best = 0;
  Layout grid = layout;
  each_expert_grid(grid, [&] {
    if (rules_->check_experts(grid) == Rejection::none) {
      best = std::max(best, scorer.hinted_bound(grid, Depth::experts, hints));
      hints.floor_tokens_per_s = std::max(best, floor_tokens_per_s);
    }
  });
  return best;
}

BoundHints LayoutSpace::hints_for(const Layout& layout, double floor_tokens_per_s) const {
  if (!rules_) {
    return {.floor_tokens_per_s = floor_tokens_per_s};
  }
  const auto allows = [&](CpComm comm) {
    return limits_->allows(Axis::cp_comm, std::to_underlying(comm)) &&
           rules_->check_cp_comm(layout.tp, layout.cp, comm) == Rejection::none;
  };
  const FrameworkRules& framework = rules_of(job_->training.framework);
  int max_zero = layout.pp > 1 ? framework.highest_zero_with_pipeline : every_zero_stage.back();
  while (max_zero >= 0 && (((framework.zero_stages >> max_zero) & 1) == 0 ||
                           !limits_->allows(Axis::zero, max_zero))) {
    --max_zero;
  }
  const PipelineOffer none{.plain = {.max_vpp = 0}, .interleaved = {.max_vpp = 0}};
  const PipelineOffer& pipeline = max_zero < 0 ? none : stage_options_->for_pipeline(layout.pp);
  return {.ring = allows(CpComm::ring),
          .all_to_all = allows(CpComm::a2a),
          .every_dispatcher = framework.deduplicating_dispatchers,
          .recomputes = recomputes_,
          .micro_batches = micro_batches_,
          .plain = pipeline.plain,
          .interleaved = pipeline.interleaved,
          .max_zero = std::clamp(max_zero, 0, every_zero_stage.back()),
          .floor_tokens_per_s = floor_tokens_per_s};
}

// Tells whether there is more to walk.
bool LayoutSpace::start_walk(const Layout& layout, LayoutVisitor& visitor) {
  layout_ = layout;
  visitor_ = &visitor;
  tells_rejections_ = visitor.hears_rejections();
  if (!accepts(check(Degrees::of(layout)), Depth::degrees)) {
    return false;
  }
  if (!capabilities_.all_axes) {
    visitor.visit(layout_);
    return false;
  }
  pipeline_ = &stage_options_->for_pipeline(layout.pp);
  if (!accepts(pipeline_->options.empty() ? Rejection::split : Rejection::none, Depth::stages)) {
    return false;
  }
  list_batchings();
  list_zero_options();
  return true;
}

void LayoutSpace::walk(const Degrees& degrees, LayoutVisitor& visitor) {
  if (start_walk(outline(degrees), visitor)) {
    walk_experts();
  }
}

void LayoutSpace::walk_grid(const Layout& grid, LayoutVisitor& visitor) {
  if (start_walk(grid, visitor)) {
    list_zero_choices();
    walk_options(options_);
  }
}

void LayoutSpace::list_zero_options() {
  const int replicas = layout_.dp * layout_.cp;
  const FrameworkRules& framework = rules_of(job_->training.framework);
  zero_options_.clear();
  for (const int zero : values(Axis::zero, every_zero_stage)) {
    if (!(*limits_)[Axis::shard_group].empty()) {
      for (const int group : (*limits_)[Axis::shard_group]) {
        zero_options_.push_back({zero, group});
      }
      continue;
    }
    const bool offered = ((framework.zero_stages >> zero) & 1) != 0;
    // With one replica every stage is the same layout, unless it decides what can be offloaded.
    const Offload& offload = job_->training.offload;
    const bool repeats = replicas == 1 && expert_divisors_.size() == 1 && !zero_options_.empty() &&
                         !offload.optimizer && !offload.weights;
    if ((*limits_)[Axis::zero].empty() && (!offered || repeats)) {
      continue;
    }
    zero_options_.push_back({zero, zero == 0 ? 1 : replicas});
    for (int gpus = job_->cluster.gpus_per_node;
         zero >= std::max(framework.lowest_zero_with_hybrid, 2) && gpus < replicas * layout_.tp;
         gpus *= shard_group_growth) {
      const int group = gpus / layout_.tp;
      if (group > 1 && gpus % layout_.tp == 0 && replicas % group == 0) {
        zero_options_.push_back({zero, group});
      }
    }
  }
}

void LayoutSpace::list_batchings() {
  const std::vector<int>& stated_batches = (*limits_)[Axis::global_batch];
  batchings_.clear();
  stage_choices_.clear();
  const auto add = [&](int micro_batch, int plain, int interleaved, bool divides) {
    if (divides || tells_rejections_) {
      batchings_.push_back({micro_batch, plain, interleaved, divides});
    }
  };
  for (const int micro_batch : values(Axis::micro_batch, axis_row(Axis::micro_batch).offered)) {
    const Count unit = Count{layout_.dp} * micro_batch;
    for (const int batch : stated_batches) {
      add(micro_batch, batch, batch, batch % unit == 0);
    }
    if (stated_batches.empty()) {
      const int batch = batches_.nearest(unit);
      add(micro_batch, batch, batch > 0 ? batches_.nearest(unit * layout_.pp) : 0, batch > 0);
      if (unit > batches_.most()) {
        break;
      }
    }
  }
}

Rejection LayoutSpace::check_stages(const StageOption& option, const Batching& batching) {
  layout_.vpp = option.vpp;
  layout_.split = option.split;
  layout_.global_batch = layout_.interleaves() ? batching.interleaved_batch : batching.plain_batch;
  return layout_.global_batch > 0 ? rules_->check_stages(layout_) : Rejection::batch;
}

void LayoutSpace::list_stage_choices(Batching& batching) {
  batching.first_choice = static_cast<int>(stage_choices_.size());
  for (const StageOption& option : pipeline_->options) {
    if (check_stages(option, batching) == Rejection::none) {
      stage_choices_.push_back(StageChoice::of(layout_));
      ++batching.choices;
    }
  }
}

void LayoutSpace::list_zero_choices() {
  zero_choices_.clear();
  for (const ZeroChoice& option : zero_options_) {
    if (rules_->check_zero(option.applied_to(layout_)) == Rejection::none) {
      zero_choices_.push_back(option);
    }
  }
}

// Sets the layout's ep and etp to each pair on offer in turn.
template <typename Then>
void LayoutSpace::each_expert_grid(Layout& layout, Then then) const {
  const auto each_ep = [&](int etp) {
    for (const int ep : values(Axis::ep, expert_divisors_)) {
      layout.etp = etp;
      layout.ep = ep;
      then();
    }
  };
  const std::vector<int>& stated = (*limits_)[Axis::etp];
  std::ranges::for_each(stated, each_ep);
  const int max_etp = job_->model.has_experts() ? layout.tp : 1;
  for (int etp = 1; stated.empty() && etp <= max_etp; ++etp) {
    if (layout.tp % etp == 0) {
      each_ep(etp);
    }
  }
}

std::vector<Layout> LayoutSpace::expert_grids(const Degrees& degrees) const {
  std::vector<Layout> grids;
  Layout layout = outline(degrees);
  if (!rules_) {
    return {layout};
  }
  each_expert_grid(layout, [&] {
    const Rejection rejection = rules_->check_experts(layout);
    if (rejection == Rejection::none || rejection == Rejection::ep_grid) {
      grids.push_back(layout);
    }
  });
  return grids;
}

void LayoutSpace::walk_experts() {
  each_expert_grid(layout_, [this] {
    if (accepts(rules_->check_experts(layout_), Depth::experts) &&
        visitor_->enter(layout_, Depth::experts)) {
      list_zero_choices();
      walk_options(options_);
    }
  });
}

void LayoutSpace::walk_options(std::span<const Option> unsettled) {
  if (unsettled.empty()) {
    const MicroBatchRange sizes = visitor_->micro_batches_for(layout_);
    if (sizes.min <= sizes.max && accepts(rules_->check_options(layout_), Depth::micro_batch)) {
      walk_micro_batches(sizes);
    }
    return;
  }
  const auto& [row, tried] = unsettled.front();
  const bool matters = row->matters == nullptr || row->matters(layout_);
  for (const int value : std::span(tried).first(matters ? tried.size() : 1)) {
    row->member.set(layout_, value);
    walk_options(unsettled.subspan(1));
  }
}

void LayoutSpace::walk_micro_batches(MicroBatchRange sizes) {
  const bool states_batches = !(*limits_)[Axis::global_batch].empty();
  for (Batching& batching : batchings_) {
    if (batching.micro_batch < sizes.min || batching.micro_batch > sizes.max) {
      continue;
    }
    layout_.micro_batch = batching.micro_batch;
    layout_.global_batch = batching.plain_batch;
    layout_.vpp = 1;
    if (!accepts(batching.divides ? Rejection::none : Rejection::batch, Depth::micro_batch) ||
        !(states_batches || visitor_->enter(layout_, Depth::micro_batch))) {
      continue;
    }
    if (batching.first_choice < 0) {
      list_stage_choices(batching);
    }
    if (tells_rejections_) {
      tell_rejected_variants(batching);
    }
    std::span<const StageChoice> stages =
        std::span(stage_choices_).subspan(batching.first_choice, batching.choices);
    if (layout_.ep_overlap) {
      overlapping_choices_.assign(stages.begin(), stages.end());
      std::erase_if(overlapping_choices_, [this](const StageChoice& choice) {
        return rules_->check_overlap(choice.applied_to(layout_)) != Rejection::none;
      });
      stages = overlapping_choices_;
    }
    visitor_->visit_all(layout_, {.stages = stages, .zero = zero_choices_});
  }
}

void LayoutSpace::tell_rejected_variants(const Batching& batching) {
  for (const StageOption& option : pipeline_->options) {
    if (accepts(check_stages(option, batching), Depth::stages) &&
        accepts(rules_->check_overlap(layout_), Depth::stages)) {
      for (const ZeroChoice& zero : zero_options_) {
        layout_ = zero.applied_to(layout_);
        accepts(rules_->check_zero(layout_), Depth::stages);
      }
    }
  }
}

}  // namespace shardshift
